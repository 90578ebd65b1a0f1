"""Asking an embedding for vectors and neighbours."""
