"""Episodes behind the Model Context Protocol. This file imports without the SDK; the modules need it."""

import shlex
import sys
from importlib import metadata, util

from workaday.kernel import WorkadayError

REQUIREMENT = "mcp>=2,<3"


def why_missing() -> str | None:
    """Why MCP cannot be served, with the command that mends it. None if it can."""
    try:
        version = metadata.version("mcp")
    except metadata.PackageNotFoundError:
        found = "it is not installed"
    else:
        if version.startswith("2."):
            return None
        found = f"version {version} is installed"
    # An environment made by uv has no pip.
    installer = (
        [sys.executable, "-m", "pip", "install"]
        if util.find_spec("pip")
        else ["uv", "pip", "install", "--python", sys.executable]
    )
    command = shlex.join([*installer, REQUIREMENT])
    return f"MCP needs version 2 of the package `mcp`, and {found}. Install it with: {command}"


def require() -> None:
    if reason := why_missing():
        raise WorkadayError(reason)
