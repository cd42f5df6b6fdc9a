"""One room's game from start to finish: its phase, pause and timers, its races and its bots."""
