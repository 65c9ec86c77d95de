"""Small builders that tests share."""

import json
import subprocess
import time

from neat.corpus.records import PostRecord
from neat.workflows.importing_store import store_posts
from tests.harness import NEAT


def add_posts(project, *posts, **options):
    """Store posts given as texts or as dicts of PostRecord fields. Keys default to p1, p2, ..."""
    fields = [{"text": post} if isinstance(post, str) else post for post in posts]
    records = [
        PostRecord(**{"post_id": f"p{number}", "thread_id": f"t{number}", **post})
        for number, post in enumerate(fields, 1)
    ]
    return store_posts(project, records, **options)


def run_neat(folder, *arguments, check=True, **options):
    """Run the installed command on a project folder."""
    command = [NEAT, "--project", str(folder), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, encoding="utf-8", **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert not check or done.returncode == 0, done.stderr
    return done


def neat_json(folder, *arguments):
    return json.loads(run_neat(folder, *arguments, "--json").stdout)


def wait_for(condition, seconds=120):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return value
