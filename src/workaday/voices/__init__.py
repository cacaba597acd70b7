"""Models that phrase what a world's informants say, and read what they were asked."""
