import numpy as np
import pytest

from neat.errors import NeatError
from neat.workflows.storage.array_files import replacing
from neat.workflows.storage.model_store import ModelStore


def test_a_new_model_replaces_the_old_one_which_can_be_restored(project):
    store = ModelStore(project, "family")
    assert store.current() is None
    store.save({"seed": 1}, {"weights": np.arange(3)})
    store.save({"seed": 2}, {"weights": np.eye(2)[:, 0]})
    store.save({"seed": 3}, {}, promote=False)
    assert store.current().arrays()["weights"].tolist() == [1, 0]
    store.promote(1)
    assert store.current().card["seed"] == 1
    with pytest.raises(NeatError, match=r"no model 7.*\[1, 2, 3\]"):
        store.promote(7)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "scores").write_text("old")
    with pytest.raises(OSError, match="full"), replacing(tmp_path / "scores") as new:
        new.write_text("half")
        raise OSError("full")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"scores": "old"}
