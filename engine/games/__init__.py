"""The built-in games, a folder each. They register as any other package's games do."""
