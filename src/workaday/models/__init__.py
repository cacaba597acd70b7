"""Clients for model servers. This is the bottom layer: it imports nothing else of Workaday's."""
