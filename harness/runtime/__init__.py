"""Compiling, threads, the terminal, and the optimiser that methods and tasks share."""
