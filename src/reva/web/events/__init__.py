"""What happens in an event, free of HTTP: the log, dealing, standings, export."""
