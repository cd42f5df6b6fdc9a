"""Showdown: pair a challenger with a twist, argue for it, and let the judge pick."""
