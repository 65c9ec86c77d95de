"""A small forum that people have worked on, and readers for what is exported from it."""

import csv
import json

import pyarrow.parquet
from python_calamine import CalamineWorkbook

from neat.corpus.records import AnswerRecord
from neat.workflows.posts import find_post
from neat.workflows.project import Actor, Role
from neat.workflows.review import decide
from neat.workflows.spans import link_spans, mark_span, remove_span
from tests.support import add_posts

TABLE_SUFFIXES = (".csv", ".jsonl", ".xlsx", ".parquet")
OPENER = (
    'Week two 😩\n\nMail jo@example.org 👩‍⚕️ metformin 500 mg gave me muscle cramps, "bad" ones.'
)
REPLY = "=SUM(A1) cafe\u0301 tonic\nwater helped, call 555-867-5309"


def answers(**by_annotator):
    return [AnswerRecord("adr", answer, name) for name, answer in by_annotator.items()]


def add_worked_forum(project):
    opener = {
        "post_id": "007",
        "thread_id": "1e3",
        "text": OPENER,
        "title_length": 10,
        "author": "jo_anne84",
        "created_at": 1_700_000_000,
        "thanks": -3,
        "board": "Type 2; diet",
        "url": "https://forum.example/t/5558675309",
        "drugs": ("ozempic", "metformin"),
        "condition": "Type 2",
        "rating": 7.5,
        "answers": answers(ann="yes", ben="no"),
    }
    reply = {"post_id": "NA", "thread_id": "1e3", "parent_id": "007", "text": REPLY}
    reply |= {"author": "kim", "answers": [*answers(ann="unsure"), ("coping", "yes", "ann")]}
    empty = {"post_id": "-1", "thread_id": "None", "text": "", "author": "kim", "thanks": 0}
    add_posts(project, opener, reply, empty)
    cramps = mark(project, "ann", "007", "muscle cramps", "effect")
    link_spans(acting(project, "ann"), cramps, mark(project, "ann", "007", "metformin", "drug"))
    tonic = mark(project, "ann", "NA", "tonic\nwater", "coping_helped")
    link_spans(acting(project, "ann"), tonic, cramps)
    mark(project, "ben", "007", "muscle cramps", "effect")
    mark(project, "ben", "007", "example.org 👩‍⚕️", "effect")
    mark(project, "ben", "007", "Week", "drug", origin="rejected")
    remove_span(acting(project, "ben"), mark(project, "ben", "007", "ones", "effect"))
    decide(project, find_post(project, "007").id, "adr", "yes", note="Asked @jo_anne84")
    return project


def acting(project, name, role=Role.ANNOTATOR):
    return project.acting_as(Actor(name, role))


def mark(project, annotator, key, words, label, **options):
    post = find_post(project, key)
    start = post.text.index(words)
    extent = (start, start + len(words))
    return mark_span(acting(project, annotator), post.id, *extent, label, text=words, **options)


def read_table(path):
    """The rows as dicts, through readers that owe nothing to NEAT."""
    if path.suffix == ".csv":
        with path.open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))
    if path.suffix == ".xlsx":
        header, *rows = (
            CalamineWorkbook.from_path(path)
            .get_sheet_by_index(0, load_merged_cells=False)
            .to_python()
        )
        return [dict(zip(header, row, strict=True)) for row in rows]
    if path.suffix == ".parquet":
        return pyarrow.parquet.read_table(path).to_pylist()
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def exported(workflow, project, folder, **options):
    """The rows of an export, as JSON values."""
    path = folder / f"{workflow.__name__}.jsonl"
    workflow(project, path, **options)
    return read_table(path)


def files_holding(folder, *traces):
    """The files with any of these texts in them, in any case, or with any of these bytes."""

    def holds(content):
        lowered = content.lower()
        return any(
            t in content if isinstance(t, bytes) else t.lower().encode() in lowered for t in traces
        )

    return [file.name for file in folder.rglob("*") if file.is_file() and holds(file.read_bytes())]
