"""Back a project up to one zip file, also while people label."""

import json
import os
import shutil
import time
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from db.database import write_snapshot
from neat.progress import Progress, silent
from neat.workflows.exports.output_files import PathLike, output_file
from neat.workflows.project import STORE_NAME, Project, Role
from neat.workflows.storage.scratch import scratch_folder

MANIFEST = "neat-backup.json"
LAYOUT = 1
FOLDERS = ("models", "results", "vocabulary")  # what is in derived/ can be recomputed


@dataclass(frozen=True)
class Backup:
    file: Path
    bytes: int


def backup_project(project: Project, path: PathLike, *, progress: Progress = silent) -> Backup:
    """The store, the models, saved results and the project's own vocabulary files."""
    project.require(Role.ADMIN)
    target = Path(path).expanduser()
    with (
        project.lock("backup", progress),
        scratch_folder(project.folder, also_in=target.parent) as scratch,
        output_file(target, is_earlier=_is_backup) as temporary,
        temporary.open("wb") as file,
    ):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            _fill(archive, project, scratch, progress)
        file.flush()
        os.fsync(file.fileno())  # before it takes the place of the last good backup
    return Backup(target, target.stat().st_size)


def _fill(archive: zipfile.ZipFile, project: Project, scratch: Path, progress: Progress) -> None:
    archive.writestr(MANIFEST, json.dumps({"layout": LAYOUT, "created_at": time.time()}))
    # Models come first, so that none has learned from a post that the store's copy lacks.
    progress("Copying the models", 0, 0)
    _add_folders(project, archive)
    progress("Copying posts and labels", 0, 0)
    write_snapshot(project.store, scratch / STORE_NAME)
    archive.write(scratch / STORE_NAME, STORE_NAME)


def _is_backup(path: Path) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return MANIFEST in archive.namelist()
    return False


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
