"""The browser client, as package data."""
