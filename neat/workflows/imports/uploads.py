"""Uploaded files. They hold authors' names, so they stay outside the project, and only briefly."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import Any

from neat.errors import NeatError
from neat.progress import Progress
from neat.workflows.access.credentials import digest
from neat.workflows.importing import TITLE, import_files
from neat.workflows.imports.summary import ImportSummary
from neat.workflows.jobs.control import list_jobs, start_job
from neat.workflows.jobs.processes import start_time
from neat.workflows.project import Project, Role

TASK = "neat.workflows.imports.uploads:import_upload"


class Upload:
    """Files in a private temporary folder, which goes when this object does."""

    def __init__(self, project: Project, files: Iterable[tuple[str, bytes | memoryview]]) -> None:
        project.require(Role.ADMIN)
        self.folder = Path(tempfile.mkdtemp(prefix=f"{_prefix(project)}{os.getpid()}-"))
        self._cleanup = weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        self.paths: list[Path] = []
        for name, content in files:
            path = self._free_path(name)
            try:
                path.write_bytes(content)
            except (OSError, ValueError) as error:
                raise NeatError(
                    f"{name} could not be saved for reading ({error}). "
                    "Check that the disk has space, or give the file a simpler name."
                ) from error
            self.paths.append(path)

    def start_import(self, project: Project, **options: Any) -> int:
        """Import in the background, with the options of `import_files`. Returns the job's id."""
        return self.hand_to_job(project, TITLE, TASK, **options)

    def hand_to_job(self, project: Project, title: str, task: str, **options: Any) -> int:
        """The task gets the `folder` and the files' `names`, and must delete the folder."""
        project.require(Role.ADMIN)
        names = [path.name for path in self.paths]
        job_id = start_job(project, title, task, folder=str(self.folder), names=names, **options)
        self._cleanup.detach()  # the job deletes the folder
        return job_id

    def _free_path(self, uploaded_name: str) -> Path:
        name = PureWindowsPath(uploaded_name).name.lstrip(".") or "upload"  # splits at \ and /
        while (self.folder / name).exists():
            name = f"another {name}"
        return self.folder / name


def import_upload(
    project: Project, folder: str, names: list[str], progress: Progress, **options: Any
) -> ImportSummary:
    project.require(Role.ADMIN)
    try:
        paths = [Path(folder, name) for name in names]
        summary = import_files(project, paths, progress=progress, **options)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    summary.problems = []  # they quote cells, and a job's result is kept
    return summary


def delete_abandoned_uploads(project: Project) -> None:
    """For a server's start: those that a killed server or a killed import left behind."""
    in_use = {job.arguments.get("folder") for job in list_jobs(project) if job.state == "running"}
    prefix = _prefix(project)
    for folder in Path(tempfile.gettempdir()).glob(f"{prefix}[0-9]*-*"):
        server = int(folder.name.removeprefix(prefix).partition("-")[0])
        # In a container, every server has the process id of the one before.
        if str(folder) not in in_use and (server == os.getpid() or start_time(server) is None):
            shutil.rmtree(folder, ignore_errors=True)


def _prefix(project: Project) -> str:
    return f"neat-upload-{digest(str(project.folder))[:12]}-"
