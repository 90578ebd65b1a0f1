"""The named configs, and the baseline of the regression gate."""
