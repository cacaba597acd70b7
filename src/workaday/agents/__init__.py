"""Agents that are not a world's own policies."""
