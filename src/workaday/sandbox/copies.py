"""Finds the places where a Python package can be read, so that they can be hidden."""

import importlib.metadata
import importlib.util
import os
import re
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path

from workaday.sandbox.view import trees_shown

Listing = list[tuple[str, list[str], list[str]]]  # as `os.walk` gives it
Survey = dict[Path, Listing]


def survey(mounts: Iterable[Path] = ()) -> Survey:
    """What each tree that a sandbox shows holds. It can take seconds: make one for a run, not an episode."""
    return {tree: _listing(tree) for tree in trees_shown(mounts)}


def _listing(tree: Path) -> Listing:
    return list(os.walk(tree))


def copies_of(package: str, mounts: Iterable[Path] | Survey = ()) -> list[Path]:
    """The copy that this Python imports, and any in /usr or the mounts, with their checkouts."""
    found = set(_installed(package))
    for tree, listing in (mounts if isinstance(mounts, dict) else survey(mounts)).items():
        found.update(_search(listing, package))
        # A mount may itself be a part of a copy, or of a checkout.
        found.update(path for path in (tree, *tree.parents) if _is_copy(path, package))
        found.update(_checkouts_around(tree, package))
    found = {path.resolve() for path in found}
    found.update([checkout for path in found for checkout in _checkouts_around(path, package)])
    return sorted(path for path in found if found.isdisjoint(path.parents) and os.access(path, os.F_OK))


def _installed(package: str) -> Iterator[Path]:
    spec = importlib.util.find_spec(package.replace("-", "_"))
    if spec and spec.submodule_search_locations:
        yield from map(Path, spec.submodule_search_locations)
    elif spec and spec.origin and spec.has_location:
        yield Path(spec.origin)
    for distribution in importlib.metadata.distributions(name=package):
        for file in distribution.files or ():
            if file.parts[0].endswith((".dist-info", ".egg-info")):
                yield Path(str(distribution.locate_file(file.parts[0])))
                break


def _search(listing: Listing, package: str) -> Iterator[Path]:
    first_word = _canonical(package).partition("_")[0]
    for folder, folders, files in listing:
        if "pyproject.toml" in files:
            yield from _checkouts_around(Path(folder), package)
        named = (Path(folder, name) for name in (*folders, *files) if name.lower().startswith(first_word))
        yield from (path for path in named if _is_copy(path, package))


def _is_copy(path: Path, package: str) -> bool:
    name = re.escape(_canonical(package)).replace("_", "[-_.]")
    if re.fullmatch(rf"{name}(-\d.*)?\.(dist-info|egg-info|egg|whl|tar\.gz|zip|git)", path.name, re.I):
        return True
    if not re.fullmatch(rf"{name}(\.py)?", path.name, re.I):
        return False
    return path.parent.name in ("site-packages", "dist-packages") or os.access(path / "__init__.py", os.F_OK)


def _checkouts_around(path: Path, package: str) -> Iterator[Path]:
    for folder in (path, *path.parents):
        if _project_name(folder) == _canonical(package):
            yield folder
            # A checkout that is one folder of a larger repository has its history further up.
            yield from (parent / ".git" for parent in folder.parents)


def _project_name(folder: Path) -> str | None:
    try:
        return _canonical(tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]["name"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()
