"""Any sequence of imports, undos, erasures, edits and analyses ends as a fresh project would."""

import csv
import random
from contextlib import closing, suppress

import pytest

from neat.errors import NeatError
from neat.workflows.erasure.forget import forget
from neat.workflows.importing import import_files
from neat.workflows.importing_history import undo_import
from neat.workflows.posts import load_posts
from neat.workflows.project import open_project
from neat.workflows.reading.find_mentions import update_mentions
from neat.workflows.storage.post_index import post_index
from neat.workflows.vocabulary_edits import map_word

COLUMNS = ("thread_id", "post_id", "author", "created_at", "subject", "drugs", "text")
SAME = "Same here, it gave me nausea too."
ROWS = [
    ("a", "a1", "amy", "2024-01-01", "", "", "Metformin gave me nausea. Anyone else?"),
    ("a", "a2", "bob", "2024-01-02", "", "", SAME),
    ("a", "a3", "cyd", "2024-01-03", "", "", "I stopped it because of the wobbles."),
    ("b", "b1", "eve", "", "Lipitor gave me cramps", "", "I have taken it for a year."),
    ("b", "b2", "amy", "", "Re: Lipitor gave me cramps", "", "Get well soon."),
    ("b", "b3", "bob", "", "Re: Lipitor gave me cramps", "", "It gave me a headache."),
    ("c", "c1", "cyd", "", "", "Zoloft", "It makes me dizzy."),
    ("c", "c2", "amy", "", "", "Zoloft", SAME),
    ("d", "d1", "fay", "2024-02-01", "", "Ozempic", "I started last week."),
    ("d", "d2", "gus", "2024-02-02", "", "", "It gave me constipation."),
]
FORGETTABLE = ("amy", "bob", "cyd")
STEPS = ("import", "import", "import", "undo", "forget", "edit")


def load(project, rows, path):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([COLUMNS, *rows])
    return import_files(project, path, columns={"title": "subject"}).import_id


def findings(project):
    update_mentions(project)
    posts = load_posts(project, post_index(project).reading_order)
    keys = {post.id: post.key for post in posts}
    found = {"posts": sorted((post.key, post.text) for post in posts)}
    with project.derived.read() as connection:
        for table in ("mentions", "exposures"):
            rows = connection.exec_driver_sql(f"SELECT * FROM {table}").mappings()
            named = ({**row, "post_id": keys[row["post_id"]]} for row in rows)
            # Which posts are encoded together changes a probability's last digits.
            found[table] = sorted(str(row | {"probability": None}) for row in named)
    return found


@pytest.mark.parametrize("seed", range(3))
def test_any_history_gives_the_findings_of_a_fresh_project(project, tmp_path, seed):
    rng, held, forgotten = random.Random(seed), {}, set()
    for number, step in enumerate(["import", *rng.sample(STEPS, len(STEPS)), "import"]):
        if step == "import":
            rows = rng.sample(ROWS, rng.randint(3, 6))
            held[load(project, rows, tmp_path / f"{number}.csv")] = rows
        elif step == "undo":
            undo_import(project, undone := rng.choice(list(held)))
            del held[undone]
        elif step == "forget":
            with suppress(NeatError):  # they may have no post yet
                forget(project, author := rng.choice(FORGETTABLE), retrain=False)
                forgotten.add(author)
        else:
            map_word(project, "effect", "wobbles", "dizziness")
        if rng.random() < 0.7:
            update_mentions(project)
    remaining = {row for rows in held.values() for row in rows if row[2] not in forgotten}
    with closing(open_project(tmp_path / "fresh", create=True)) as fresh:
        load(fresh, sorted(remaining), tmp_path / "fresh.csv")
        map_word(fresh, "effect", "wobbles", "dizziness")
        expected = findings(fresh)
    assert expected["mentions"]
    assert findings(project) == expected
