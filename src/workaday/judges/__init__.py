"""Models that read what an agent wrote, and the verdicts that they leave."""
