"""Commands that train and measure the side-effect discovery model."""

from pathlib import Path
from textwrap import fill
from typing import Annotated

import typer

from neat.cli.base import (
    JsonOption,
    ProjectOption,
    SchedulerOption,
    SeedOption,
    evaluate,
    open_project,
    print_json,
    print_line,
    print_table,
    say,
    train,
    working,
)

NETWORKS = "cnn, lstm or transformer, then -vanilla, -wpe, -wpeu, -ue, -ca or -neat"
ModelsOption = Annotated[
    list[str] | None,
    typer.Option("--model", metavar="NAME", help=f"Also test this model: {NETWORKS}."),
]
DrugsOption = Annotated[
    list[str] | None,
    typer.Option("--drug", metavar="NAME", help="Hold out this drug, not the 12 most discussed."),
]
LabelsOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Thread labels in JSON Lines, in place of the reference."),
]
AllDrugsOption = Annotated[
    bool, typer.Option("--all-drugs", help="Also count drugs whose effects have no frequencies.")
]


@train.command("discovery")
def train_discovery(
    model: Annotated[
        str, typer.Option(metavar="NAME", help=f"default, or {NETWORKS}.")
    ] = "default",
    glove: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Word vectors for the paper's variants.")
    ] = None,
    seed: SeedOption = 0,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Train NEAT: predicted side effects, attention, credibility and clusters."""
    from neat.workflows import train_discovery as workflow

    opened = open_project(project)
    with working(opened, "Training NEAT") as progress:
        status = workflow.train_discovery(opened, model, seed=seed, glove=glove, progress=progress)
    for note in status.notes:
        say(note)
    if as_json:
        return print_json(status)
    return print_line(
        f"{status.model} is in use. It learned {status.effects} effects of {status.reference} from "
        f"{status.training_threads:,} threads, and found {status.clusters} clusters of members."
    )


@evaluate.command("discovery")
def evaluate_discovery(
    split: Annotated[
        str, typer.Option(metavar="drug|thread", help="Hold out whole drugs, or threads at random.")
    ] = "drug",
    models: ModelsOption = None,
    drugs: DrugsOption = None,
    labels: LabelsOption = None,
    all_drugs: AllDrugsOption = False,
    seed: SeedOption = 0,
    scheduler: SchedulerOption = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Predict side effects beside the prior and a random forest.

    --model also takes uneat, and the default with a part switched: linear, without-words,
    without-attention, without-drug-count, with-credibility or with-clusters.
    """
    from neat.workflows import evaluate_discovery as workflow

    opened = open_project(project)
    with working(opened, "Evaluating discovery", scheduler=scheduler) as progress:
        found = workflow.evaluate_discovery(
            opened,
            split,
            models or (),
            drugs=drugs or (),
            labels=labels,
            all_drugs=all_drugs,
            seed=seed,
            progress=progress,
        )
    return print_json(found) if as_json else _print_tables(found, "discovery")


@evaluate.command()
def ablation(
    encoders: Annotated[
        list[str] | None,
        typer.Option(
            "--encoder", metavar="NAME", help="cnn, lstm or transformer. Default: the first two."
        ),
    ] = None,
    labels: LabelsOption = None,
    all_drugs: AllDrugsOption = False,
    seed: SeedOption = 0,
    scheduler: SchedulerOption = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add NEAT's parts one at a time. It trains 60 networks an encoder, and resumes if stopped."""
    from neat.workflows.evaluate_discovery import PAPER_ENCODERS, evaluate_ablation

    opened, chosen = open_project(project), encoders or PAPER_ENCODERS
    with working(opened, "Ablation", scheduler=scheduler) as progress:
        found = evaluate_ablation(
            opened, chosen, labels=labels, all_drugs=all_drugs, seed=seed, progress=progress
        )
    return print_json(found) if as_json else _print_tables(found, "discovery")


@evaluate.command()
def extraction(
    models: ModelsOption = None,
    drugs: DrugsOption = None,
    labels: LabelsOption = None,
    all_drugs: AllDrugsOption = False,
    seed: SeedOption = 0,
    scheduler: SchedulerOption = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Test whether attention picks listed side effects out of threads about unseen drugs."""
    from neat.workflows.discovery.evaluate_extraction import evaluate_extraction

    opened = open_project(project)
    with working(opened, "Evaluating extraction", scheduler=scheduler) as progress:
        found = evaluate_extraction(
            opened,
            models or (),
            drugs=drugs or (),
            labels=labels,
            all_drugs=all_drugs,
            seed=seed,
            progress=progress,
        )
    return print_json(found) if as_json else _print_tables(found, "extraction")


@evaluate.command()
def credibility(
    models: ModelsOption = None,
    min_posts: Annotated[int, typer.Option(min=1, help="For the means of thanks.")] = 5,
    seed: SeedOption = 0,
    scheduler: SchedulerOption = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Test credibility on planted unreliable members, and compare it with thanks."""
    from neat.workflows.discovery.evaluate_credibility import evaluate_credibility

    opened = open_project(project)
    with working(opened, "Evaluating credibility", scheduler=scheduler) as progress:
        found = evaluate_credibility(
            opened, models or (), min_posts=min_posts, seed=seed, progress=progress
        )
    for note in found.notes:
        say(note)
    return print_json(found) if as_json else _print_tables(found, "credibility")


def _print_tables(found: object, kind: str) -> None:
    from neat.discovery.evaluation.tables import TABLES
    from neat.plain_data import plain

    for title, rows, note, _ in TABLES[kind](plain(found)):
        print_line(title)
        print_table(list(rows[0]), (list(row.values()) for row in rows))
        print_line(f"{fill(note, 100)}\n" if note else "")
