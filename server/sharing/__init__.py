"""Lets guests from afar reach a laptop, through a tunnel program that its host already has."""
