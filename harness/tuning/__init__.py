"""Searching a method's declared space with Optuna, on items that no reported score holds."""
