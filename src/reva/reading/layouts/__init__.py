"""The ways in which a table holds scores, games or lists."""
