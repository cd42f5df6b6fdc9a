"""The HTTP routes and the WebSocket handshake, a file for each subject."""
