"""The protocol's models: `requests` from clients, `events` from the server. Games add their own."""
