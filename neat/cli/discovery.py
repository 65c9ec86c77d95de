"""Commands that train and measure the side-effect discovery model."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import fill

import click

from neat.cli.base import (
    PATH,
    evaluate,
    json_option,
    open_project,
    print_json,
    print_line,
    print_table,
    project_option,
    say,
    scheduler_option,
    seed_option,
    train,
    working,
)

NETWORKS = "cnn, lstm or transformer, then -vanilla, -wpe, -wpeu, -ue, -ca or -neat"
models_option = click.option(
    "--model", "models", multiple=True, metavar="NAME", help=f"Also test this model: {NETWORKS}."
)
drugs_option = click.option(
    "--drug",
    "drugs",
    multiple=True,
    metavar="NAME",
    help="Hold out this drug, not the 12 most discussed.",
)
labels_option = click.option(
    "--labels",
    type=PATH,
    metavar="FILE",
    help="Thread labels in JSON Lines, in place of the reference.",
)
all_drugs_option = click.option(
    "--all-drugs", is_flag=True, help="Also count drugs whose effects have no frequencies."
)


@train.command("discovery")
@click.option("--model", default="default", metavar="NAME", help=f"default, or {NETWORKS}.")
@click.option("--glove", type=PATH, metavar="FILE", help="Word vectors for the paper's variants.")
@seed_option
@project_option
@json_option
def train_discovery(
    model: str, glove: Path | None, seed: int, project: Path | None, as_json: bool
) -> None:
    """Train the model that guesses the listed side effects of a thread's drugs."""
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
@click.option(
    "--split",
    default="drug",
    metavar="drug|thread",
    help="Hold out whole drugs, or threads at random.",
)
@models_option
@drugs_option
@labels_option
@all_drugs_option
@seed_option
@scheduler_option
@project_option
@json_option
def evaluate_discovery(
    split: str,
    models: Sequence[str],
    drugs: Sequence[str],
    labels: Path | None,
    all_drugs: bool,
    seed: int,
    scheduler: str | None,
    project: Path | None,
    as_json: bool,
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
            models,
            drugs=drugs,
            labels=labels,
            all_drugs=all_drugs,
            seed=seed,
            progress=progress,
        )
    return print_json(found) if as_json else _print_tables(found, "discovery")


@evaluate.command()
@click.option(
    "--encoder",
    "encoders",
    multiple=True,
    metavar="NAME",
    help="cnn, lstm or transformer. Default: the first two.",
)
@labels_option
@all_drugs_option
@seed_option
@scheduler_option
@project_option
@json_option
def ablation(
    encoders: Sequence[str],
    labels: Path | None,
    all_drugs: bool,
    seed: int,
    scheduler: str | None,
    project: Path | None,
    as_json: bool,
) -> None:
    """Add the paper's parts one at a time. It trains 60 networks an encoder, and can resume."""
    from neat.workflows.evaluate_discovery import PAPER_ENCODERS, evaluate_ablation

    opened, chosen = open_project(project), encoders or PAPER_ENCODERS
    with working(opened, "Ablation", scheduler=scheduler) as progress:
        found = evaluate_ablation(
            opened, chosen, labels=labels, all_drugs=all_drugs, seed=seed, progress=progress
        )
    return print_json(found) if as_json else _print_tables(found, "discovery")


@evaluate.command()
@models_option
@drugs_option
@labels_option
@all_drugs_option
@seed_option
@scheduler_option
@project_option
@json_option
def extraction(
    models: Sequence[str],
    drugs: Sequence[str],
    labels: Path | None,
    all_drugs: bool,
    seed: int,
    scheduler: str | None,
    project: Path | None,
    as_json: bool,
) -> None:
    """Test whether attention picks listed side effects out of threads about unseen drugs."""
    from neat.workflows.discovery.evaluate_extraction import evaluate_extraction

    opened = open_project(project)
    with working(opened, "Evaluating extraction", scheduler=scheduler) as progress:
        found = evaluate_extraction(
            opened,
            models,
            drugs=drugs,
            labels=labels,
            all_drugs=all_drugs,
            seed=seed,
            progress=progress,
        )
    return print_json(found) if as_json else _print_tables(found, "extraction")


@evaluate.command()
@models_option
@click.option("--min-posts", type=click.IntRange(1), default=5, help="For the means of thanks.")
@seed_option
@scheduler_option
@project_option
@json_option
def credibility(
    models: Sequence[str],
    min_posts: int,
    seed: int,
    scheduler: str | None,
    project: Path | None,
    as_json: bool,
) -> None:
    """Test credibility on planted unreliable members, and compare it with thanks."""
    from neat.workflows.discovery.evaluate_credibility import evaluate_credibility

    opened = open_project(project)
    with working(opened, "Evaluating credibility", scheduler=scheduler) as progress:
        found = evaluate_credibility(
            opened, models, min_posts=min_posts, seed=seed, progress=progress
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
