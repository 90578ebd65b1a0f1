"""Methods that learn an embedding from a corpus."""
