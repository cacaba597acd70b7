"""The worlds that come with Workaday. Nothing imports them: they are found by entry point."""
