"""Find the order of items that suits a matrix best: by proof where that is possible, else by search."""
