"""The process itself: its clock, its garbage collector, its logs and its metrics."""
