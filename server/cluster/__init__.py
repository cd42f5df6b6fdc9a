"""What nodes that share one Redis do for each other."""
