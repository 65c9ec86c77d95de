"""Files that readers see whole or not at all, even if the writer is killed."""

import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from neat.errors import NeatError
from neat.plain_data import plain
from neat.workflows.project import Project, private_folder


class ArrayFile(NamedTuple):
    arrays: dict[str, np.ndarray]
    info: dict[str, Any]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a private temporary file that takes the place of `path` once the block succeeds."""
    handle, name = tempfile.mkstemp(dir=private_folder(path.parent), prefix=".", suffix=path.suffix)
    os.close(handle)
    temporary = Path(name)
    try:
        yield temporary
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_json(path: Path, value: Any) -> None:
    with replacing(path) as temporary:
        temporary.write_text(json.dumps(plain(value), indent=1), encoding="utf-8")


def read_json(path: Path) -> Any:
    """The file's value, or None if there is no such file. A damaged one is deleted."""
    try:
        return json.loads(path.read_text(encoding="utf-8"))
    except FileNotFoundError:
        return None
    except ValueError:
        _discard(path)
        return None


def save_arrays(path: Path, arrays: Mapping[str, np.ndarray], **info: Any) -> None:
    contiguous = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    with replacing(path) as temporary:
        temporary.write_bytes(save(contiguous, metadata={"info": json.dumps(plain(info))}))


def load_arrays(path: Path) -> ArrayFile | None:
    """The file's contents, or None if there is no such file. A damaged one is deleted."""
    try:
        with safe_open(path, framework="numpy") as file:
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            return ArrayFile(arrays, json.loads(file.metadata()["info"]))
    except FileNotFoundError:
        return None
    except SafetensorError:
        _discard(path)
        return None


def cached_arrays(project: Project, path: Path) -> ArrayFile | None:
    """Like `load_arrays`, but kept in memory until the file changes. Do not modify the arrays."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    stamp = (status.st_ino, status.st_mtime_ns)
    return project.memory.get(str(path), stamp, lambda: load_arrays(path))


def discard_damaged_blocks(folder: Path) -> None:
    """Delete memory-mapped blocks that were cut short, with the other files of the same block."""
    for path in list(folder.glob("[0-9]*-*.npy")):
        with suppress(FileNotFoundError):
            if not _is_whole(path, path.stat().st_size):
                for part in folder.glob(f"{path.name.partition('-')[0]}-*.npy"):
                    part.unlink()


@lru_cache(maxsize=10_000)
def _is_whole(path: Path, size: int) -> bool:
    """`size` only renews the cached answer."""
    try:
        np.load(path, mmap_mode="r")
    except (ValueError, EOFError):
        return False
    return True


def _discard(path: Path) -> None:
    """Whatever needs the file computes it again. A model may have taken hours, so it stays."""
    if path.parent.parent.name == "models":
        raise NeatError(
            f"{path} is damaged. Restore a backup, or delete its folder and train the model again."
        )
    path.unlink(missing_ok=True)
