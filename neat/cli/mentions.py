"""Commands for the span tagger."""

from typing import TYPE_CHECKING, Annotated

import typer

from neat.cli import base
from neat.cli.base import JsonOption, ProjectOption, SchedulerOption, SeedOption

if TYPE_CHECKING:
    from neat.workflows.train_spans import SpanEvaluation


@base.train.command("spans")
def train_spans(
    remove: Annotated[
        bool, typer.Option("--remove", help="Delete the tagger and go back to the vocabulary.")
    ] = False,
    seed: SeedOption = 0,
    project: ProjectOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Learn from the team's side-effect spans. The tagger is used if it beats the vocabulary."""
    from neat.workflows import train_spans as workflow

    opened = base.open_project(project)
    with base.working(opened, "Span tagger", scheduler=scheduler) as progress:
        if remove:
            training = workflow.use_vocabulary(opened, progress=progress)
        else:
            training = workflow.train_spans(opened, seed=seed, progress=progress)
    if as_json:
        base.print_json(training)
        return
    if training.evaluation:
        _print_evaluation(training.evaluation)
    finder = "tagger" if training.in_use else "vocabulary"
    base.print_line(f"Side effects are now found by the {finder}.")


@base.evaluate.command("spans")
def evaluate_spans(
    seed: SeedOption = 0, project: ProjectOption = None, as_json: JsonOption = False
) -> None:
    """Score the span tagger and the vocabulary against the team's side-effect spans."""
    from neat.workflows import train_spans as workflow

    opened = base.open_project(project)
    with base.working(opened, "Span evaluation") as progress:
        evaluation = workflow.evaluate_spans(opened, seed=seed, progress=progress)
    if as_json:
        base.print_json(evaluation)
    else:
        _print_evaluation(evaluation)


def _print_evaluation(evaluation: "SpanEvaluation") -> None:
    from neat.plain_data import plain
    from neat.workflows.reading.tagger_state import score_table

    rows = score_table(plain(evaluation))
    base.print_line(
        f"{evaluation.spans:,} spans in {evaluation.posts:,} posts, "
        f"{evaluation.folds} folds by thread, 95% intervals"
    )
    base.print_table(list(rows[0]), [list(row.values()) for row in rows])
