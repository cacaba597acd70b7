"""The 34 checks, by family, and the reward that they add up to."""
