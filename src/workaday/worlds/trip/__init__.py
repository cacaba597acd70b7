"""The `trip` world: get a stranded family home."""
