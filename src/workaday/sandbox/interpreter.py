"""Which Python runs inside."""

import sys
from pathlib import Path

SYSTEM_PYTHON = Path("/usr/bin/python3")
OLDEST_MINOR = 11


def python_inside() -> str:
    """The path, inside every sandbox, of a Python 3.11 or later with its standard library."""
    return str(_system_python() or _own_python())


def python_parts() -> list[Path]:
    """What must be shown, beyond /usr, for it to run. Each keeps its path, which is compiled into it."""
    if _system_python():
        return []
    parts = [_own_python(), *(Path(sys.base_prefix, name) for name in sorted({"lib", sys.platlibdir}))]
    return [part for part in parts if part.exists() and not part.is_relative_to("/usr")]


def python_extras() -> list[Path]:
    """What the operator has installed among those parts, which is none of the command's business."""
    return [folder for part in python_parts() for folder in part.glob("python*/site-packages")]


def _system_python() -> Path | None:
    real = SYSTEM_PYTHON.resolve()
    minor = real.name.removeprefix("python3.")
    if not (real.is_relative_to("/usr") and minor.isdecimal() and int(minor) >= OLDEST_MINOR):
        return None
    # Debian's python3-minimal has no ctypes, which the sandbox's first process needs.
    return real if any(real.parent.parent.glob(f"lib*/{real.name}/ctypes/__init__.py")) else None


def _own_python() -> Path:
    # A virtual environment's executable may be a copy, which would not find its library inside.
    base = Path(sys.base_prefix, "bin", f"python3.{sys.version_info.minor}")
    return (base if base.exists() else Path(sys.executable)).resolve()
