"""Files, tables, the cache and public sources."""
