"""Results, shown to people."""
