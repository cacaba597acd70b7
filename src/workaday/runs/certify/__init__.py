"""Tests a world against the rules that every world keeps."""
