"""The bootstrap, intervals, rank correlation and the Pareto front."""
