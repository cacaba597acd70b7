"""What must never show in an agent's sandbox, and where on this machine it lies."""

import logging
import os
import pwd
import re
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from workaday import sandbox
from workaday.kernel import Key, WorkadayError, World
from workaday.keys import key_file
from workaday.models.endpoint import PROVIDERS, SHORT_SECRET

MAX_SEARCHED_BYTES = 1 << 20  # of a mounted file; keys are kept in small ones


@dataclass(frozen=True)
class Secluded:
    """As `sandbox.Box` takes them."""

    hidden: list[Path]
    private: list[Path]

    def still_there(self) -> "Secluded":
        """A sandbox refuses to hide what does not exist."""
        return Secluded(*(list(filter(os.path.exists, paths)) for paths in (self.hidden, self.private)))


def known_secrets(world_key: Key | None) -> dict[str, str]:
    """Each secret, with its name. A short API key is a local server's dummy, and would match by chance."""
    variables = [provider.key_variable for provider in PROVIDERS.values()]
    api_keys = {os.environ.get(name, "").strip(): name for name in variables}
    world_keys = {os.environ.get("WORKADAY_KEY", ""), world_key.secret if world_key else ""} - {"", "public"}
    return {
        **{key: name for key, name in api_keys.items() if len(key) >= SHORT_SECRET},
        **dict.fromkeys(world_keys, "the world key"),
    }


def refuse_secrets_in(command: str, secrets: dict[str, str]) -> None:
    for secret, name in secrets.items():
        if secret in command if len(secret) >= SHORT_SECRET else secret in re.split(r"[^\w-]+", command):
            raise WorkadayError(
                f"The command holds {name}, which would reach the sandbox and the results. "
                "Leave it out: the command needs no real key."
            )


def find_secluded(
    world: type[World], out: Path, mounts: Sequence[Path], install: Collection[Path], secrets: dict[str, str]
) -> Secluded:
    """`mounts` are the operator's, resolved, and `install` is the program's own. It can take seconds."""
    survey = sandbox.survey(mounts)
    hidden = {out, key_file().parent, *_run_folders_and_keys(survey)}
    for package in {"workaday", world.__module__.partition(".")[0]}:
        hidden.update(sandbox.copies_of(package, survey))
    hidden = {path.resolve() for path in hidden}
    for path, name in _with_secrets(list(_mounted_files(survey, mounts, hidden)), secrets):
        logging.getLogger(__name__).warning(f"{path} holds {name}, so the agent cannot open it.")
        hidden.add(path)

    def holds(folder: Path, paths: Collection[Path]) -> bool:
        return any(path.resolve().is_relative_to(folder) for path in paths)

    # A program may be installed in a checkout of Workaday, and is then all that shows of it.
    around_install = {path for path in hidden if holds(path, install) and not holds(path, mounts)}
    # The temporary folder has the sockets of other episodes.
    private = {*_homes(), Path(tempfile.gettempdir()), *around_install}
    return Secluded(sorted(hidden - around_install), sorted(private))


def _homes() -> Iterator[Path]:
    yield Path.home()
    with suppress(KeyError):
        if (user := pwd.getpwuid(os.getuid())).pw_name != "nobody":  # whose home may be a system folder
            yield Path(user.pw_dir)


def _run_folders_and_keys(survey: sandbox.Survey) -> Iterator[Path]:
    *_, key_folder, key_name = key_file().parts
    for tree, listing in survey.items():
        yield from filter(_is_run_folder, tree.parents)
        for name, _folders, files in listing:
            if key_name in files and Path(name).name == key_folder:
                yield Path(name)
            elif "run.json" in files and _is_run_folder(folder := Path(name)):
                yield folder
                # A folder that holds only runs is hidden whole, so one that begins there later never shows.
                is_inside = folder != tree and folder.parent not in survey
                if is_inside and all(map(_is_run_folder, folder.parent.iterdir())):
                    yield folder.parent


def _is_run_folder(folder: Path) -> bool:
    return all(os.access(folder / name, os.F_OK) for name in ("run.json", "episodes"))


def _mounted_files(survey: sandbox.Survey, mounts: Sequence[Path], hidden: set[Path]) -> Iterator[Path]:
    for mount in mounts:
        yield mount
        for name, _folders, files in survey[mount]:
            folder = Path(name)
            if hidden.isdisjoint([folder, *folder.parents]):
                yield from (folder / file for file in files)


def _with_secrets(paths: Sequence[Path], secrets: dict[str, str]) -> Iterator[tuple[Path, str]]:
    sought = {os.fsencode(secret): name for secret, name in secrets.items() if len(secret) >= SHORT_SECRET}
    for path in paths if sought else ():
        with suppress(OSError):
            if path.is_file() and not path.is_symlink() and path.stat().st_size <= MAX_SEARCHED_BYTES:
                content = path.read_bytes()
                if name := next((name for secret, name in sought.items() if secret in content), None):
                    yield path, name
