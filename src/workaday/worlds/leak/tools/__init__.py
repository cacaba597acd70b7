"""The agent's tools, by the part of the job that they serve."""
