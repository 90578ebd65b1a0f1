"""The bootstrap, intervals and the Pareto front."""
