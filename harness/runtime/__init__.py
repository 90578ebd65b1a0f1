"""Compiling, threads and the terminal."""
