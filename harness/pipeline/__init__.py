"""From a request to scored embeddings: config, plan, steps, and where they run."""
