"""Back a project up to one zip file, also while people label."""

import json
import os
import shutil
import tempfile
import time
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from db.database import write_snapshot
from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.workflows.exports.output_files import PathLike, output_file
from neat.workflows.project import STORE_NAME, Project, Role

MANIFEST = "neat-backup.json"
LAYOUT = 1
STORE_FILES = (STORE_NAME, f"{STORE_NAME}-wal", f"{STORE_NAME}-shm")
FOLDERS = ("models", "results", "vocabulary")  # what is in derived/ can be recomputed


@dataclass(frozen=True)
class Backup:
    file: Path
    bytes: int


def backup_project(project: Project, path: PathLike, *, progress: Progress = silent) -> Backup:
    """The store, the models, saved results and the project's own vocabulary files."""
    project.require(Role.ADMIN)
    target = Path(path).expanduser()
    _refuse_other_files(target)
    with (
        project.lock("backup", progress),
        output_file(target) as temporary,
        temporary.open("wb") as file,
    ):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            _fill(archive, project, progress)
        file.flush()
        os.fsync(file.fileno())  # before it takes the place of the last good backup
    return Backup(target, target.stat().st_size)


def _fill(archive: zipfile.ZipFile, project: Project, progress: Progress) -> None:
    archive.writestr(MANIFEST, json.dumps({"layout": LAYOUT, "created_at": time.time()}))
    # Models come first, so that none has learned from a post that the store's copy lacks.
    progress("Copying the models", 0, 0)
    _add_folders(project, archive)
    progress("Copying posts and labels", 0, 0)
    with tempfile.TemporaryDirectory(dir=project.cache) as scratch:
        write_snapshot(project.store, Path(scratch, STORE_NAME))
        archive.write(Path(scratch, STORE_NAME), STORE_NAME)


def _refuse_other_files(target: Path) -> None:
    """An older backup is replaced. Anything else under that name is more likely a slip."""
    # The store must not even be opened: closing it again would drop this process's locks on it.
    if target.resolve().name not in STORE_FILES:
        if not target.is_file() or not target.stat().st_size:
            return
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(target) as archive:
            if MANIFEST in archive.namelist():
                return
    raise NeatError(
        f"{target} is not a backup of NEAT's, so it is not replaced. Choose another name."
    )


def _add_folders(project: Project, archive: zipfile.ZipFile) -> None:
    for family in sorted(project.folder.glob("models/*/")):
        with project.lock(f"models-{family.name}"):  # no new version meanwhile
            # Weights before cards: an old version loses its card first, so none lacks its weights.
            for file in sorted(family.glob("[!.]*"), key=lambda file: file.suffix == ".json"):
                _add(archive, file, project.folder)
    for folder in ("results", "vocabulary"):
        for file in sorted((project.folder / folder).rglob("[!.]*")):
            _add(archive, file, project.folder)


def _add(archive: zipfile.ZipFile, file: Path, folder: Path) -> None:
    if file.is_file():
        name = file.relative_to(folder).as_posix()
        with (
            suppress(FileNotFoundError),  # an old model that was thinned out just now
            file.open("rb") as source,
            archive.open(name, "w", force_zip64=True) as copy,
        ):
            shutil.copyfileobj(source, copy)
