"""Trivia: everyone answers every question. It uses nothing but the public kit."""
