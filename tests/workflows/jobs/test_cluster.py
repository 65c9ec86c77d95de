import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest

from neat.workflows.batches import map_batches, on_cluster
from neat.workflows.classifiers.embed_posts import update_embeddings
from neat.workflows.classifiers.embeddings import stored_vectors
from neat.workflows.imports.demo import create_demo
from neat.workflows.project import open_project
from neat.workflows.reading.find_mentions import update_mentions
from neat.workflows.storage.post_index import post_index
from tests.harness import free_port

DASK = str(Path(sys.executable).with_name("dask"))
QUIET = ("--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The address of a real scheduler, and its two worker processes."""
    from distributed import Client

    port, elsewhere = free_port(), tmp_path_factory.mktemp("workers")
    address = f"tcp://127.0.0.1:{port}"
    worker = ["worker", address, "--nthreads=1", "--no-nanny", "--memory-limit=0"]
    with ExitStack() as stack:
        processes = []
        for arguments in ["scheduler", f"--port={port}"], worker, worker:
            process = subprocess.Popen([DASK, *arguments, *QUIET], cwd=elsewhere)
            stack.callback(process.wait)
            stack.callback(process.kill)
            processes.append(process)
        with Client(address, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1:]


def mention_rows(project):
    with project.derived.read() as connection:
        return connection.exec_driver_sql("SELECT * FROM mentions").all()


def test_mentions_and_embeddings_equal_the_local_ones(cluster, tmp_path):
    local = create_demo(tmp_path / "local", posts=150)
    local.close()
    remote = open_project(shutil.copytree(local.folder, tmp_path / "remote"))
    for project, scheduler in (local, None), (remote, cluster[0]):
        with on_cluster(scheduler):
            update_mentions(project)
            update_embeddings(project)
    ids = post_index(local).ids
    assert len(mention_rows(local)) > 100
    assert mention_rows(remote) == mention_rows(local)
    assert stored_vectors(remote).present[ids].all()
    np.testing.assert_array_equal(stored_vectors(remote).rows(ids), stored_vectors(local).rows(ids))


def test_a_killed_worker_loses_no_batch(cluster):
    address, workers = cluster

    def slowly_square(number):
        import os

        time.sleep(0.1)
        return number**2, os.getpid()

    results = []
    with on_cluster(address):
        for result in map_batches(slowly_square, range(24)):
            results.append(result)
            if len(results) == 8:
                workers[0].kill()
    squares, pids = zip(*results, strict=True)
    assert list(squares) == [number**2 for number in range(24)]
    assert set(pids) == {worker.pid for worker in workers}
