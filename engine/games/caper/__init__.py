"""Caper: flip in turn, and race to grab or guard the jewel."""
