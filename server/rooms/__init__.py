"""The rooms that this node owns: a runner for each, and the registry that loads and stores them."""
