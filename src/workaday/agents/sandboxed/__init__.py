"""Agents that are programs with a shell: Claude Code, Codex and any command, each in a sandbox."""
