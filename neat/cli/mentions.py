"""Commands that tune the reader on the team's spans."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from neat.cli import base
from neat.cli.base import json_option, project_option, scheduler_option, seed_option

if TYPE_CHECKING:
    from neat.workflows.reading.tuning import SpanEvaluation


@base.train.command("spans")
@click.option("--remove", is_flag=True, help="Go back to the shipped reader.")
@seed_option
@project_option
@scheduler_option
@json_option
def train_spans(
    remove: bool, seed: int, project: Path | None, scheduler: str | None, as_json: bool
) -> None:
    """Tune the reader on the team's spans and answers. It replaces the one in use if better."""
    from neat.workflows import train_spans as workflow

    opened = base.open_project(project)
    with base.working(opened, "Reader", scheduler=scheduler) as progress:
        if remove:
            training = workflow.use_shipped_reader(opened, progress=progress)
        else:
            training = workflow.train_spans(opened, seed=seed, progress=progress)
    if as_json:
        base.print_json(training)
        return
    if training.evaluation:
        print_evaluation(training.evaluation)
    reader = "a reader that was tuned here" if training.in_use else "the shipped reader"
    base.print_line(f"Posts are read by {reader}.")


@base.evaluate.command("spans")
@seed_option
@project_option
@json_option
def evaluate_spans(seed: int, project: Path | None, as_json: bool) -> None:
    """Score a newly tuned reader and the one in use against the team's side-effect spans."""
    from neat.workflows import train_spans as workflow

    opened = base.open_project(project)
    with base.working(opened, "Span evaluation") as progress:
        evaluation = workflow.evaluate_spans(opened, seed=seed, progress=progress)
    if as_json:
        base.print_json(evaluation)
    else:
        print_evaluation(evaluation)


def print_evaluation(evaluation: "SpanEvaluation") -> None:
    from neat.plain_data import plain
    from neat.workflows.reading.readers import score_table

    rows = score_table(plain(evaluation))
    base.print_line(
        f"{evaluation.spans:,} spans in {evaluation.posts:,} posts "
        "of threads that neither reader learned from; 95% intervals"
    )
    base.print_table(list(rows[0]), [list(row.values()) for row in rows])
