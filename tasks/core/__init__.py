"""The solvers and kernels that task families share."""
