"""Searching a method's declared space with Optuna, on development items only."""
