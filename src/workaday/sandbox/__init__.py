"""Runs a command in a bubblewrap sandbox: unprivileged, capped, offline, and gone when it ends."""

from workaday.sandbox.box import BIN, HOME, PATH, WORK, Box, Caps, Exit, File, SandboxError
from workaday.sandbox.copies import Survey, copies_of, survey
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
    "Survey",
    "copies_of",
    "problem",
    "python_inside",
    "run",
    "survey",
    "trees_shown",
]
