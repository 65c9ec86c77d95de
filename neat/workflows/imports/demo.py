"""The demo project: a synthetic forum to try the product on."""

import tempfile
from pathlib import Path

from neat.corpus.demo.forum import write_demo_forum
from neat.errors import NeatError
from neat.workflows.importing import import_files
from neat.workflows.project import Project, open_project
from neat.workflows.status import project_status


def create_demo(folder: str | Path, *, posts: int = 3000) -> Project:
    """Open the demo in `folder`, generating it if the project is empty."""
    project = open_project(folder, create=True)
    status = project_status(project)
    if status.posts and not status.synthetic:
        raise NeatError(
            f"{project.folder} holds a real forum, and synthetic posts must not mix with it. "
            "Name another folder with --project, or open this one with `neat serve`."
        )
    if not status.posts:
        project.change_setting("synthetic", True)
        with tempfile.TemporaryDirectory() as scratch:
            forum = Path(scratch) / "demo-forum.csv"
            write_demo_forum(forum, posts=posts)
            import_files(project, [forum], source="demo")
    return project
