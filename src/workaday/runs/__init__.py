"""Run folders, and the work done on them: running, replaying, regrading and certifying."""
