"""Workaday's speed beside OpenEnv's. Run it with `make bench`; docs/performance.md has the method."""
