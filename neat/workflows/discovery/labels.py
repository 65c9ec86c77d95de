"""The labelled threads of an evaluation: labelled from the reference, or from a file."""

import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from db import discovery as queries
from neat.discovery.threads import Thread, common_effects
from neat.errors import NeatError
from neat.progress import Progress
from neat.workflows.discovery.forum import Forum
from neat.workflows.discovery_results import discovery_inputs
from neat.workflows.knowledge import project_reference, project_vocabulary
from neat.workflows.project import Project
from neat.workflows.reading.find_mentions import update_mentions

LINE_FORMAT = (
    'Each line must look like {"thread_id": "7", "side_effects": ["nausea"], '
    '"test_drugs": ["metformin"]}.'
)


@dataclass(frozen=True)
class LabelledThreads:
    source: str  # where the labels come from, in words
    threads: list[Thread]
    tested: dict[int, frozenset[str]]  # by thread id, the drugs that it may be a test for
    inputs: list[str]  # `discovery_inputs` from before the threads were read
    # By thread id, what other systems extracted from it.
    extracted: dict[int, dict[str, list[str]]] = field(default_factory=dict)


def labelled_threads(
    project: Project, labels: str | Path | None, all_drugs: bool, seed: int, progress: Progress
) -> LabelledThreads:
    """Where the reference gives frequencies, only drugs that have them count, unless `all_drugs`.

    Another drug's list mixes common effects with very rare ones.
    """
    if labels is not None:
        return _from_file(project, Path(labels), progress)
    update_mentions(project, progress)
    inputs = discovery_inputs(project)
    stated_only = not all_drugs and _gives_frequencies(project)
    forum = Forum(project, stated_only=stated_only)
    if obstacle := forum.obstacle:
        raise NeatError(obstacle)
    threads = forum.threads(forum.sample(forum.labelled, seed), progress)
    tested = {
        thread.id: frozenset(drug for drug in thread.drugs if forum.builder.listed([drug]))
        for thread in threads
    }
    source = forum.reference.name + (", frequency 1% or more" if stated_only else "")
    used = {drug for drugs in tested.values() for drug in drugs}
    if not forum.reference.built_in and any(map(forum.reference.is_built_in_for, used)):
        source += ", and the built-in table for the drugs that it lacks"
    return LabelledThreads(source, threads, tested, inputs)


def _gives_frequencies(project: Project) -> bool:
    reference = project_reference(project)
    stated = [bool(common_effects(reference, d, stated_only=True)) for d in reference.drugs]
    return 2 * sum(stated) > len(stated)


def _from_file(project: Project, path: Path, progress: Progress) -> LabelledThreads:
    lines = _read_lines(path)
    update_mentions(project, progress)
    inputs, forum = discovery_inputs(project), Forum(project)
    line_of = {thread: lines[key] for key, thread in _thread_ids(forum, path, lines).items()}
    resolve = project_vocabulary(forum.project).resolve_drug
    threads, tested = forum.threads(np.array(sorted(line_of)), progress), {}
    for thread in threads:
        line = line_of[thread.id]
        named = frozenset(resolve(name) or name for name in line.get("test_drugs", ()))
        tested[thread.id] = named or thread.drugs
        thread.drugs |= named
        thread.effects = frozenset(line["side_effects"])
    extracted = {thread: line.get("extracted", {}) for thread, line in line_of.items()}
    return LabelledThreads(path.name, threads, tested, inputs, extracted)


def _thread_ids(forum: Forum, path: Path, lines: dict[str, Any]) -> dict[str, int]:
    """Ids belong to a source, so the file is taken to be about the one that has most of them."""
    with forum.project.store.read() as connection:
        rows = queries.thread_keys(connection, lines)
    rows = [row for row in rows if forum.index.thread_posts(row.id).size]
    if not rows:
        raise NeatError(
            f"None of the labelled threads in {path} is in the project. Import their posts first."
        )
    source, _ = Counter(row.source_id for row in rows).most_common(1)[0]
    return {row.key: row.id for row in rows if row.source_id == source}


def _read_lines(path: Path) -> dict[str, dict[str, Any]]:
    try:
        texts = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise NeatError(f"{path} cannot be read: {error}. Give a JSON Lines file.") from error
    lines = [_parse(text, f"Line {n} of {path}") for n, text in enumerate(texts, 1) if text.strip()]
    return {str(line["thread_id"]): line for line in lines if line["side_effects"]}


def _parse(text: str, place: str) -> dict[str, Any]:
    try:
        line = json.loads(text)
        lists = [
            line["side_effects"],
            line.get("test_drugs", []),
            *line.get("extracted", {}).values(),
        ]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise NeatError(f"{place} is not a thread's labels. {LINE_FORMAT}") from error
    are_names = all(isinstance(v, list) and all(isinstance(n, str) for n in v) for v in lists)
    if "thread_id" not in line or not are_names:
        raise NeatError(f"{place} lacks a thread_id or a list of names. {LINE_FORMAT}")
    return line
