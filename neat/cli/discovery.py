"""Commands that train and measure the side-effect discovery model."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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

if TYPE_CHECKING:
    from neat.intervals import Estimate
    from neat.workflows.discovery.evaluate_credibility import CredibilityEvaluation
    from neat.workflows.evaluate_discovery import DiscoveryEvaluation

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
        Path | None, typer.Option(metavar="FILE", help="Word vectors, in place of the encoder's.")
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
    """Predict side effects beside the prior and a random forest. --model also takes uneat."""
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
    return print_json(found) if as_json else _print_models(found)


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
    return print_json(found) if as_json else _print_models(found)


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
    if as_json:
        return print_json(found)
    print_line(f"Labels: {found.labels}. Held out in turn: {', '.join(found.folds)}.\n")
    rows = (
        [name, _figure(m.precision_interval, m.precision), m.correct, m.extracted, m.coverage]
        for name, m in found.methods.items()
    )
    return print_table(["method", "precision (95%)", "correct", "extracted", "coverage"], rows)


@evaluate.command()
def credibility(
    models: ModelsOption = None,
    min_posts: Annotated[int, typer.Option(min=1, help="For thanks per post.")] = 5,
    seed: SeedOption = 0,
    scheduler: SchedulerOption = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare credibility with thanks, between seeds, and on planted unreliable members."""
    from neat.workflows.discovery.evaluate_credibility import evaluate_credibility

    opened = open_project(project)
    with working(opened, "Evaluating credibility", scheduler=scheduler) as progress:
        found = evaluate_credibility(
            opened, models or (), min_posts=min_posts, seed=seed, progress=progress
        )
    for note in found.notes:
        say(note)
    return print_json(found) if as_json else _print_credibility(found)


def _figure(estimate: "Estimate | None", otherwise: float | None = None) -> str | float | None:
    return f"{estimate:.3f}" if estimate else otherwise


def _print_models(found: "DiscoveryEvaluation") -> None:
    held_out = ", ".join(found.folds) if found.split == "drug" else "a tenth of the threads"
    from neat.intervals import p_value

    print_line(f"{found.threads:,} threads, {found.effects} effects. Labels: {found.labels}.")
    print_line(f"Held out in turn: {held_out}.\n")
    headers = ["model", "F1 (95%)", "precision", "recall", "coverage", "correct", "against", "p"]
    rows = (
        [
            *(name, _figure(m.f1_interval, m.f1), m.precision, m.recall),
            *(m.coverage, m.correct, m.compared_with),
            None if m.p_value is None else p_value(m.p_value),
        ]
        for name, m in found.models.items()
    )
    print_table(headers, rows)


def _print_credibility(found: "CredibilityEvaluation") -> None:
    for title, methods in (
        ("Total thanks", found.total_thanks),
        (f"Thanks per post, from {found.min_posts} posts", found.thanks_per_post),
    ):
        if methods:
            rows = ([name, *map(_figure, vars(m).values())] for name, m in methods.items())
            print_table([title, "forum Spearman", "thread Spearman", "thread nDCG@2"], rows)
            print_line()
    if found.planted:
        headers = ["Planted members", "AUC", "relabelled", "users shuffled", "post count"]
        aucs = {name: list(vars(result).values())[1:] for name, result in found.planted.items()}
        print_table(headers, ([name, *map(_figure, row)] for name, row in aucs.items()))
        print_line()
    for name, stability in found.stability.items():
        print_line(
            f"{name}: the rankings of {found.members:,} members from different seeds correlate "
            f"at {stability.between_seeds:.3f}."
        )
