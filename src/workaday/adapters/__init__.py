"""Worlds and runs in the forms that other tools take."""
