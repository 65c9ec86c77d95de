"""Scores the readers side by side, on the sample posts and on what the team has settled."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from neat.intervals import Estimate
from neat.plain_data import plain
from neat.progress import Progress, silent
from neat.text.mention_record import Reading
from neat.text.reader.samples import named_samples
from neat.text.second_reader.findings import reading_of
from neat.text.span_scores import span_scores
from neat.workflows.evidence.counting import catch_up
from neat.workflows.project import Project, Role
from neat.workflows.reading.readers import project_lexicon, reader_setup
from neat.workflows.reading.scanning import decode_reading, stored_rows
from neat.workflows.second_reading import stored
from neat.workflows.second_reading.readings import second_readings
from neat.workflows.second_reading.references import Case, team_cases
from neat.workflows.second_reading.stored import BUILT_IN, SecondReader
from neat.workflows.storage.model_store import load_result, save_result
from neat.workflows.storage.post_index import post_index

RESULT = "reader-comparison"
SAMPLES = "Sample posts"
EXPLANATION = (
    "Precision is the share of a reader's findings that are right, recall the share of what is "
    "there that it finds, and F1 balances the two; brackets hold 95% intervals. Each second reader "
    "stands under the built-in one on the same posts, and a post that it failed on counts as "
    "empty. The sample posts are synthetic and model-labelled, and resemble what the built-in "
    "reader learned from. The team's posts are not a random sample, and people who saw a reader's "
    "suggestions tend to agree with it."
)

Readings = Mapping[Any, Reading | None]  # by post; None where the reader failed


@dataclass(frozen=True)
class ReaderScore:
    on: str
    measure: str
    reader: str
    posts: int
    failed: int
    precision: Estimate | None
    recall: Estimate | None
    f1: Estimate | None


def compare_readers(project: Project, *, progress: Progress = silent) -> list[ReaderScore]:
    """It asks no model: each second reader is scored on the posts that it has been given."""
    project.require(Role.ANNOTATOR)
    catch_up(project, progress)
    readers, started = stored.second_readers(project), time.time()
    progress("Scoring the readers", 0, 0)
    scores = list(_on_samples(project, readers))
    for title, cases in team_cases(project).items():
        progress("Scoring the readers", 0, 0)
        scores += _on_own_posts(project, readers, title, cases)
    save_result(
        project, RESULT, {"at": started, "readers": _state(project), "scores": plain(scores)}
    )
    return scores


def latest_comparison(project: Project) -> dict[str, Any] | None:
    """As plain data, unless readers have come, gone or read more since."""
    saved = load_result(project, RESULT)
    return saved if saved and saved["readers"] == _state(project) else None


def _state(project: Project) -> list[Any]:
    second = [[reader.id, reader.last_reading] for reader in stored.second_readers(project)]
    return [reader_setup(project).fingerprint, *second]


def comparison_table(scores: Sequence[Mapping[str, Any]]) -> list[dict[str, str]]:
    """Scores as plain data become rows of text."""
    return [
        {
            "On": row["on"],
            "Measure": row["measure"],
            "Reader": row["reader"],
            "Posts": f"{row['posts']:,}" + f" ({row['failed']:,} failed)" * bool(row["failed"]),
            **{
                name.capitalize(): str(Estimate(**row[name])) if row[name] else "undefined"
                for name in ("precision", "recall", "f1")
            },
        }
        for row in scores
    ]


def _on_samples(project: Project, readers: Sequence[SecondReader]) -> Iterator[ReaderScore]:
    from neat.text.reader.scoring import Judge
    from neat.workflows.reading.find_mentions import read_batch

    samples, lexicon = named_samples(), project_lexicon(project)
    judge = Judge(lexicon.vocabulary)

    def tallies(labelled: Reading, readings: Sequence[Reading]) -> dict[str, Any]:
        measures = {"reports": judge.reports, "coping": judge.coping, "takes": judge.takes}
        return {name: tally(readings[0], labelled) for name, tally in measures.items()}

    cases = [Case([name], partial(tallies, each.reading)) for name, each in samples.items()]
    posts: dict[Any, Any] = {name: each.post for name, each in samples.items()}
    second = {
        reader: {
            name: reading_of(found, posts[name], lexicon) if found else None
            for name, found in stored.stored_findings(project, reader, None).items()
            if name in posts
        }
        for reader in readers
    }
    shared = {name: posts[name] for readings in second.values() for name in readings}
    return _side_by_side(SAMPLES, cases, read_batch(reader_setup(project), shared or posts), second)


def _on_own_posts(
    project: Project, readers: Sequence[SecondReader], title: str, cases: Sequence[Case]
) -> Iterator[ReaderScore]:
    """Not on the threads that the built-in reader was tuned on."""
    from neat.text.reader.corrections import under_vocabulary

    learned = set(reader_setup(project).weights.card.get("threads", ()))
    rows = stored_rows(project, {post for case in cases for post in case.posts})
    threads, vocabulary = post_index(project).thread, project_lexicon(project).vocabulary
    rows = [row for row in rows if threads[row.post_id] not in learned]
    built_in = {r.post_id: under_vocabulary(decode_reading(r.reading), vocabulary) for r in rows}
    second = {
        reader: dict.fromkeys(stored.reading_rows(project, reader, built_in))
        | second_readings(project, reader, rows)
        for reader in readers
    }
    return _side_by_side(title, cases, built_in, second)


def _side_by_side(
    title: str, cases: Sequence[Case], built_in: Readings, second: Mapping[SecondReader, Readings]
) -> Iterator[ReaderScore]:
    """Readers that were given the same cases share one row of the built-in reader's."""

    def covered(readings: Readings) -> tuple[int, ...]:
        return tuple(n for n, case in enumerate(cases) if all(p in readings for p in case.posts))

    groups = defaultdict(list)
    for reader, readings in second.items():
        if numbers := covered(readings):
            groups[numbers].append(reader)
    for numbers, readers in (groups or {covered(built_in): []}).items():
        shared = [cases[number] for number in numbers]
        scores = {BUILT_IN: _scores(title, BUILT_IN, shared, built_in)}
        for reader in readers:
            scores[reader.name] = _scores(title, reader.name, shared, second[reader])
            if reader.server is None:  # a file does not say who takes what
                scores[reader.name].pop("takes", None)
        for measure in scores[BUILT_IN]:
            yield from (of_reader[measure] for of_reader in scores.values() if measure in of_reader)


def _scores(
    title: str, reader: str, cases: Sequence[Case], readings: Readings
) -> dict[str, ReaderScore]:
    posts, by_measure = {post for case in cases for post in case.posts}, defaultdict(list)
    failed = sum(readings[post] is None for post in posts)
    for case in cases:
        for measure, tally in case.tallies([readings[p] or Reading() for p in case.posts]).items():
            by_measure[measure].append(tally)
    return {
        measure: ReaderScore(title, measure, reader, len(posts), failed, **vars(span_scores(rows)))
        for measure, rows in by_measure.items()
    }
