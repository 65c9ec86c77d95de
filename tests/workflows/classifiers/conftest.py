import shutil

import pytest

from neat.workflows.classifiers.embed_posts import update_embeddings
from neat.workflows.project import open_project
from tests.relevance_support import add_pet_forum


@pytest.fixture(scope="session")
def embedded_folder(tmp_path_factory):
    project = open_project(tmp_path_factory.mktemp("pets"), create=True)
    add_pet_forum(project)
    update_embeddings(project)
    project.close()
    return project.folder


@pytest.fixture
def pets(tmp_path, embedded_folder):
    project = open_project(shutil.copytree(embedded_folder, tmp_path / "pets"))
    yield project
    project.close()
