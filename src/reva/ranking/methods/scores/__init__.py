"""Methods made for judges' scores."""
