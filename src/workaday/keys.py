"""Where the world key comes from: an option, the environment, or this user's key file."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

import msgspec
import platformdirs

from workaday.kernel import Key, WorkadayError

FORMAT = 1


class KeyFile(msgspec.Struct):
    format: int
    key: str


def chosen_key(option: str | None) -> Key | None:
    """The key that the user named, if they named one."""
    secret = option if option is not None else os.environ.get("WORKADAY_KEY") or None
    return None if secret is None else Key(secret)


def find_key(option: str | None = None) -> Key:
    return chosen_key(option) or _stored_key(key_file())


def key_file() -> Path:
    return platformdirs.user_config_path("workaday") / "key.json"


def _stored_key(path: Path) -> Key:
    if not path.exists():
        _create(path)
    try:
        stored = msgspec.json.decode(path.read_bytes(), type=KeyFile)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise WorkadayError(f"{path} is not a key file ({error}). Restore it, or pass --key.") from None
    if stored.format != FORMAT:
        raise WorkadayError(f"{path} has format {stored.format}, which needs a newer Workaday.")
    return Key(stored.key)


def _create(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # The draft has mode 0600. Linking it, unlike renaming, never replaces a key made at the same moment.
    with tempfile.NamedTemporaryFile(dir=path.parent) as draft:
        draft.write(msgspec.json.encode(KeyFile(FORMAT, Key.fresh().secret)))
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, path)
