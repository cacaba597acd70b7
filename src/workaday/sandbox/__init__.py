"""Runs a command in a bubblewrap sandbox: unprivileged, capped, offline, and gone when it ends."""

from workaday.sandbox.box import BIN, HOME, PATH, WORK, Box, Caps, Exit, File, SandboxError
from workaday.sandbox.copies import copies_of
from workaday.sandbox.interpreter import python_inside
from workaday.sandbox.running import problem, run
from workaday.sandbox.view import trees_shown

__all__ = [
    "BIN",
    "HOME",
    "PATH",
    "WORK",
    "Box",
    "Caps",
    "Exit",
    "File",
    "SandboxError",
    "copies_of",
    "problem",
    "python_inside",
    "run",
    "trees_shown",
]
