"""Finds an installed program, and the least of the host that a sandbox must show for it to run."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from workaday import sandbox
from workaday.kernel import WorkadayError

INSIDE = "/opt/cli"
MODULES = f"{INSIDE}/node_modules"  # Node finds a package's neighbours only under this name
GET_NODE = "Install Node.js 18 or later: on Debian or Ubuntu, `sudo apt-get install nodejs npm`."


@dataclass(frozen=True)
class Install:
    command: list[str]
    mounts: dict[str, Path]


def find_install(executable: str, package: str) -> Install:
    """`package` is its name at npm, though a native install does as well."""
    if not (found := shutil.which(executable)):
        raise WorkadayError(f"`{executable}` is not on PATH. Install it with: npm install -g {package}")
    real = Path(found).resolve()
    if root := next((folder for folder in real.parents if _is_package(folder)), None):
        mounts = dict(_with_dependencies(package, root, set()))
        inside = f"{MODULES}/{package}/{real.relative_to(root)}"
    elif (real.parents[1] / f"{executable}-package.json").exists():  # a native install that has helpers
        mounts, inside = {INSIDE: real.parents[1]}, f"{INSIDE}/{real.relative_to(real.parents[1])}"
    else:
        inside = f"{INSIDE}/{executable}"
        helpers = {f"{INSIDE}/{path.name}": path for path in real.parent.glob(f"{executable}-*-host")}
        mounts = {inside: real, **helpers}
    with real.open("rb") as file:
        if not re.match(rb"#!.*\bnode\b", file.readline(200)):
            return Install([inside], mounts)
    if not (node := shutil.which("node")):
        raise WorkadayError(f"`{executable}` needs `node`, which is not on PATH. {GET_NODE}")
    real_node = Path(node).resolve()
    return Install([str(real_node), inside], mounts | _with_libraries(real_node))


def _is_package(folder: Path) -> bool:
    holder = folder.parent.parent if folder.parent.name.startswith("@") else folder.parent
    return holder.name == "node_modules" and (folder / "package.json").exists()


def _with_dependencies(name: str, root: Path, seen: set[str]) -> Iterator[tuple[str, Path]]:
    """A package, and those beside it that it needs. Any that lie inside it come with it."""
    seen.add(name)
    yield f"{MODULES}/{name}", root
    try:
        manifest = json.loads((root / "package.json").read_bytes())
    except ValueError as error:
        raise WorkadayError(f"{root / 'package.json'} is damaged ({error}). Install it again.") from None
    for needed in (*manifest.get("dependencies", ()), *manifest.get("optionalDependencies", ())):
        places = (folder / "node_modules" / needed for folder in (root, *root.parents))
        place = next((place.resolve() for place in places if place.is_dir()), None)
        if place and needed not in seen and not place.is_relative_to(root):
            yield from _with_dependencies(needed, place, seen)


def _with_libraries(program: Path) -> dict[str, Path]:
    """Each file keeps its path, since a program from conda or Homebrew finds its libraries by its own."""
    listing = (
        subprocess.run(["ldd", program], capture_output=True, text=True) if shutil.which("ldd") else None
    )
    libraries = re.findall(r"(?:^\s*|=> )(/.*) \(0x", listing.stdout if listing else "", re.MULTILINE)
    shown = sandbox.trees_shown(())
    return {
        os.path.normpath(path): path
        for path in (program, *map(Path, libraries))
        if shown.isdisjoint(path.resolve().parents)
    }
