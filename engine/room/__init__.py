"""A room as a state machine: inputs come with their time, and messages and the next deadline go out."""
