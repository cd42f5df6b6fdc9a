"""Every time in the engine is a whole number of microseconds."""

MS = 1_000
SECOND = 1_000_000
