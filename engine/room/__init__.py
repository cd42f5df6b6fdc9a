"""A room as a state machine: an input passes the gate, changes the evening or the match, and is published."""
