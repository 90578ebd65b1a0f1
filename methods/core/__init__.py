"""The numba kernels and the training loop that methods share."""
