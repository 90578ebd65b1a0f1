"""Skip-gram with negative sampling, on the CPU."""
