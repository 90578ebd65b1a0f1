"""What a result is, where it is kept, and how results are compared and gated."""
