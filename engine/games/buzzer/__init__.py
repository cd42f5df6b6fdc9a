"""Buzzer: a quiz with the host's own questions. It uses nothing but the public kit."""
