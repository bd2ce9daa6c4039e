"""What runs in the worker processes. Nothing here may import Django."""
