"""The ways in which a table holds scores, games or lists: one module each, with what they share beside them."""
