"""The process itself: its clock, its logs and its metrics."""
