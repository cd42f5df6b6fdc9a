"""One client's WebSocket: its frames, its timing, and its link to a room."""
