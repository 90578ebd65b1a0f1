"""Concept groups and word lists, which methods and tasks both read."""
