"""What runs in the worker processes, without Django: a module for each task, with its `run` and `warm_up`."""
