"""The fairness bench: scripted hands with known reactions race on a real server, through bad links."""
