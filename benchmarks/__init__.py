"""Workaday's speed beside OpenEnv's and Inspect's. Run `make bench`; docs/performance.md has the method."""
