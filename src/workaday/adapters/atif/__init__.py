"""Episodes in the Agent Trajectory Interchange Format (ATIF), which Harbor reads."""
