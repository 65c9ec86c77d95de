"""Paths to streams: folders, zip archives and compressed files all become plain input files."""

import codecs
import io
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

import chardet
from xopen import xopen

from neat.corpus.limits import MAX_FILES, MAX_ROW_CHARACTERS, unpacked_limit
from neat.errors import NeatError

HEAD_BYTES = 2**22
HEAD_CHARACTERS = 2**18
# With more candidates, one pound sign is enough to make an English file look Baltic or Greek.
_ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1252", "mac-roman", "cp1251", "koi8-r", "cp932", "gb18030",
)  # fmt: skip
_COMPRESSION = {b"\x1f\x8b": "gz", b"BZh": "bz2", b"\x28\xb5\x2f\xfd": "zst", b"\xfd7zXZ": "xz"}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


@dataclass
class InputFile:
    name: str  # as shown to the user
    size: int  # as stored, which is what progress counts
    open_stored: Callable[[], IO[bytes]]
    path: Path | None = None  # None inside an archive
    named: bool = True  # False when it only came along in a folder or an archive
    chosen_encoding: str | None = None
    packed_size: int | None = None  # inside an archive
    position: int = 0

    @property
    def base_name(self) -> str:
        return PurePosixPath(self.name).name.lower()

    @property
    def folder(self) -> str:
        return str(self.path.parent if self.path else PurePosixPath(self.name).parent)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The unpacked bytes."""
        with io.BufferedReader(_Unpacked(self), 2**18) as stream:
            yield stream

    @contextmanager
    def open_seekable(self) -> Iterator[IO[bytes]]:
        """For formats that keep their index at the end. A packed file is unpacked to disk first."""
        with self.open_stored() as stored:
            if self.path and not stored.read(6).startswith(tuple(_COMPRESSION)):
                stored.seek(0)
                yield stored
                return
        with tempfile.TemporaryFile() as copy, self.open() as stream:
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
            yield copy

    def head(self, size: int = HEAD_BYTES) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def check_packing(self) -> None:
        """A file that starts as a bomb does is unpacked at once, so that it is refused quickly."""
        head = self.head()
        if len(head) == HEAD_BYTES and len(zlib.compress(head[-(2**19) :], 1)) < 2**19 // 50:
            with self.open() as stream:
                while stream.read(HEAD_BYTES):
                    pass

    @cached_property
    def encoding(self) -> str:
        if self.chosen_encoding:
            return self.chosen_encoding
        found = chardet.detect(
            self.head(), max_bytes=HEAD_BYTES, include_encodings=_ENCODINGS, compat_names=False
        )
        return (found["encoding"] or "ascii").replace("ascii", "utf-8")  # the rest may go beyond

    @contextmanager
    def open_text(self) -> Iterator[io.TextIOWrapper]:
        """The text, with its line ends as they are."""
        encoding = "utf-8-sig" if codecs.lookup(self.encoding).name == "utf-8" else self.encoding
        try:
            with self.open() as stream:
                yield io.TextIOWrapper(stream, encoding, newline="")
        except UnicodeError as error:
            raise NeatError(
                f"{self.name} is not {self.encoding} text throughout{_place_of(error)}. Correct "
                "that, or name the file's encoding with --encoding NAME."
            ) from error

    def head_text(self) -> str:
        with self.open_text() as text:
            return text.read(HEAD_CHARACTERS)


class BoundedLines:
    """A file's lines, refusing a row that goes on without end. Its reader calls `end_row`."""

    def __init__(self, name: str, text: IO[str], limit: int = MAX_ROW_CHARACTERS) -> None:
        self._name = name
        self._limit = limit
        self._text = text
        self.characters = 0
        self.row: list[str] = []  # the lines since the last row ended
        self._row_start = 0

    def __iter__(self) -> Iterator[str]:
        lines = iter(partial(self._text.readline, self._limit + 1), "")
        for number, line in enumerate(lines, 1):
            self.characters += len(line)
            if self.characters - self._row_start > self._limit:
                raise NeatError(
                    f"{self._name}, line {number}: the row is longer than {self._limit:,} "
                    "characters. Look for a quotation mark above it that is never closed."
                )
            self.row.append(line)
            yield line

    def end_row(self) -> None:
        self.row, self._row_start = [], self.characters


def _place_of(error: UnicodeError) -> str:
    if not isinstance(error, UnicodeDecodeError):
        return ""
    before = error.object[max(0, error.start - 30) : error.start].decode(error.encoding, "ignore")
    return f": see what follows {before!r}" if before else ""


class _Unpacked(io.RawIOBase):
    """Unpacks as it reads, notes how far it is, and stops at the size limit."""

    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._limit = self._allowed = unpacked_limit(file.packed_size or file.size)
        self._streams = ExitStack()
        with self._damage_reported():
            self._stored = self._stream = self._streams.enter_context(file.open_stored())
            magic = self._stored.read(6)
            self._stored.seek(0)
            for start, compression in _COMPRESSION.items():
                if magic.startswith(start):
                    unpacking = xopen(self._stored, "rb", threads=0, format=compression)
                    self._stream = self._streams.enter_context(unpacking)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with self._damage_reported():
            data = self._stream.read(len(buffer))
            self._file.position = self._stored.tell()
        self._allowed -= len(data)
        if self._allowed < 0:
            raise too_large(self._file.name, self._limit)
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._streams.close()
        super().close()

    @contextmanager
    def _damage_reported(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # every decompressor has error types of its own
            raise damaged(self._file.name, error) from error


def damaged(name: str, error: BaseException) -> NeatError:
    return NeatError(
        f"{name} cannot be read ({error}). It may be damaged, cut short or locked: "
        "export or download it again."
    )


def too_large(name: str, limit: int) -> NeatError:
    return NeatError(
        f"{name} unpacks to more than {limit // 2**20:,} MB, the limit for a file of its size "
        "and kind. If it is a real export, unpack it yourself or save it as CSV."
    )


@contextmanager
def open_inputs(paths: Iterable[Path], encoding: str | None = None) -> Iterator[list[InputFile]]:
    """Every file at these paths. Archives stay open for as long as the context lasts."""
    _check_encoding(encoding)
    with ExitStack() as archives:
        files: list[InputFile] = []
        for path in dict.fromkeys(paths):
            for file in _files_at(path):
                files += _members(file, archives)
                if len(files) > MAX_FILES:
                    raise NeatError(f"{path} holds over {MAX_FILES:,} files. Import it in parts.")
        for file in files:
            file.chosen_encoding = encoding
        yield files


def file_at(path: Path, name: str | None = None) -> InputFile:
    return InputFile(
        name or path.name, path.stat().st_size, lambda: path.open("rb"), path, named=name is None
    )


def _check_encoding(encoding: str | None) -> None:
    try:
        "text".encode(encoding or "utf-8")
    except (LookupError, UnicodeError):
        raise NeatError(f"{encoding!r} is no known encoding. Try cp1252 or utf-16.") from None


def _files_at(path: Path) -> Iterator[InputFile]:
    if path.is_dir():
        for inside in sorted(path.rglob("*")):
            name = inside.relative_to(path).as_posix()
            if inside.is_file() and not _is_hidden(name):
                yield file_at(inside, f"{path.resolve().name}/{name}")
    elif path.is_file():
        yield file_at(path)
    else:
        raise NeatError(f"There is no file or folder at {path}. Check the spelling of the path.")


def _members(file: InputFile, archives: ExitStack) -> list[InputFile]:
    """The files in a zip archive, or else the file itself."""
    try:
        with file.open_stored() as stored:
            if stored.read(4) not in (b"PK\x03\x04", b"PK\x05\x06"):
                return [file]
        archive = zipfile.ZipFile(archives.enter_context(file.open_stored()))
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile) as error:
        raise damaged(file.name, error) from error
    if _WORKBOOK_PARTS.intersection(archive.namelist()):
        return [file]
    entries = sorted(archive.infolist(), key=lambda entry: entry.filename)
    if sum(entry.file_size for entry in entries) > unpacked_limit(file.size):
        raise too_large(file.name, unpacked_limit(file.size))
    return [
        InputFile(
            f"{file.name}/{e.filename}",
            e.file_size,
            partial(archive.open, e),
            named=False,
            packed_size=e.compress_size,
        )
        for e in entries
        if not e.filename.endswith("/") and not _is_hidden(e.filename)
    ]


def _is_hidden(name: str) -> bool:
    return any(part.startswith((".", "__MACOSX", "~$")) for part in name.split("/"))
