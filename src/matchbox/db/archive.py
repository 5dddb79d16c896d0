"""A backup's file, which is the same for both databases: JSON lines, in gzip.

The first line is the header. Each other line holds some rows of one table. gzip's own checksum and
length show whether the file is whole.
"""

import contextlib
import gzip
import json
import zlib
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from matchbox.db.files import private_draft
from matchbox.db.revisions import is_known
from matchbox.errors import Refusal

FORMAT = 1
_SIGNATURE = b'{"matchbox_backup":'
_SQLITE_SIGNATURE = b"SQLite format 3"
_COMPRESSION = 3
"""Higher levels take longer than reading the database does."""
_CHUNK_BYTES = 1 << 20


class Header(NamedTuple):
    release: str
    revision: str
    made_at: str
    columns: dict[str, list[str]]
    """By table, in the order of each row's values."""
    counters: dict[str, int]


class Batch(NamedTuple):
    table: str
    rows: list[Any]
    """Bytes are read back as base64, and a JSON column is its text."""


class Damaged(Refusal):
    def __init__(self, path: Path, how: str) -> None:
        super().__init__(f"{path} is damaged: {how}. Copy it again, or use another backup.")


class Writer:
    def __init__(self, path: Path, file: gzip.GzipFile) -> None:
        self._path, self._file = path, file

    def begin(self, header: Header) -> None:
        self._line({"matchbox_backup": FORMAT, **header._asdict()})

    def add(self, batch: Batch) -> None:
        self._line(batch)

    def _line(self, value: object) -> None:
        line = json.dumps(value, separators=(",", ":"), default=_base64, check_circular=False)
        # Named here, or the caller would take a full disk for a fault of the database.
        with _refusing("write", self._path):
            self._file.write(f"{line}\n".encode())


@contextlib.contextmanager
def writing(path: Path, *, overwrite: bool) -> Iterator[Writer]:
    """The file appears only once it is whole."""
    with _refusing("write", path):
        _require_free(path, overwrite)
        with private_draft(path) as draft:
            with draft.open("wb") as raw, gzip.GzipFile("", "wb", _COMPRESSION, raw) as file:
                yield Writer(path, file)
            _require_free(path, overwrite)  # Minutes may have passed.


def verify(path: Path) -> Header:
    """Reads the whole file, so that a bad one is refused before a database is touched."""
    with _reading(path) as file:
        if not _is_backup(path):
            raise _foreign(path)
        line = file.readline()
        while file.read(_CHUNK_BYTES):
            pass
        fields = json.loads(line)
        if fields.pop("matchbox_backup") != FORMAT or not is_known(fields["revision"]):
            raise Refusal(f"A newer Matchbox made {path}. Upgrade, and then restore it.")
        return Header(**fields)


def batches(path: Path) -> Iterator[Batch]:
    with _reading(path) as file:
        file.readline()
        for line in file:
            yield Batch(*json.loads(line))


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[gzip.GzipFile]:
    with _refusing("read", path):
        try:
            with gzip.open(path) as file:
                yield file
        except EOFError:
            raise Damaged(path, "it stops before its end") from None
        except gzip.BadGzipFile, zlib.error:
            raise Damaged(path, "it does not match its checksum") from None
        except ValueError, TypeError, KeyError:
            raise Damaged(path, "a line is not as Matchbox wrote it") from None


def _is_backup(path: Path) -> bool:
    try:
        with gzip.open(path) as file:
            return file.read(len(_SIGNATURE)) == _SIGNATURE
    except gzip.BadGzipFile:
        return False


def _foreign(path: Path) -> Refusal:
    with path.open("rb") as file:
        start = file.read(len(_SIGNATURE))
    if start.startswith(_SQLITE_SIGNATURE):
        return Refusal(
            f"{path} is a SQLite database, not a backup. To make one of it, run "
            f"`matchbox backup FILE` with MATCHBOX_DATABASE_URL=sqlite:///{path.absolute()}"
        )
    if start == _SIGNATURE:
        return Refusal(f"{path} has been unpacked, and has lost its checksum. Give the original.")
    return Refusal(f"{path} is {'not a file from `matchbox backup`' if start else 'empty'}.")


def _require_free(path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise Refusal(f"{path} is a folder. Name a file, such as {path / 'matchbox.backup'}.")
    if not path.exists():
        return
    if not overwrite:
        raise Refusal(f"{path} already exists. Choose another name, or add --overwrite.")
    with contextlib.suppress(EOFError, zlib.error):
        if path.is_file() and _is_backup(path):
            return
    raise Refusal(f"{path} is not a backup, so it will not be overwritten. Choose another name.")


@contextlib.contextmanager
def _refusing(doing: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(f"Cannot {doing} {path}: {error.strerror or error}.") from None


def _base64(data: bytes) -> str:
    return b64encode(data).decode()
