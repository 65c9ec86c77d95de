"""Commands on the post classifiers."""

from datetime import UTC, datetime
from typing import Annotated

import typer

from neat.cli.base import (
    JsonOption,
    ProjectOption,
    SchedulerOption,
    SeedOption,
    app,
    command_group,
    evaluate,
    open_project,
    print_json,
    print_line,
    print_table,
    train,
    working,
)
from neat.errors import NeatError
from neat.plain_data import plain

classifier = command_group("classifier", "List, restore and adjust the post classifiers.")

MODELS = (
    "fast, tuned, distilbert, or svm-emb, crf-emb, svm-bert, crf-bert with or without +features"
)
TargetOption = Annotated[str, typer.Option(metavar="NAME", help="The target.")]


@train.command("relevance")
def train_relevance(
    model: Annotated[str, typer.Option(metavar="NAME", help=f"One of {MODELS}.")] = "fast",
    target: Annotated[str | None, typer.Option(metavar="NAME", help="Default: all.")] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Use a tuned model even if it is not better.")
    ] = False,
    seed: SeedOption = 0,
    scheduler: SchedulerOption = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Train the post classifiers on the labels and rescore every post."""
    from neat.workflows import choose_relevance

    opened = open_project(project)
    with working(opened, "Training the classifier", scheduler=scheduler) as progress:
        outcomes = choose_relevance.train_relevance(
            opened, model, target=target, seed=seed, force=force, progress=progress
        )
    if as_json:
        return print_json({"targets": outcomes})
    return print_line("\n".join(f"{name}: {each.message}" for name, each in outcomes.items()))


@evaluate.command("relevance")
def evaluate_relevance(
    target: TargetOption = "adr",
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"Repeat it to compare with the first. {MODELS}."),
    ] = None,
    seed: SeedOption = 0,
    scheduler: SchedulerOption = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Cross-validate classifiers on a target's labels, in ten folds by thread."""
    from neat.workflows import evaluate_relevance as workflow
    from neat.workflows.relevance_report import evaluation_table

    opened = open_project(project)
    with working(opened, "Comparing classifiers", scheduler=scheduler) as progress:
        found = workflow.evaluate_relevance(
            opened, target, model or [], seed=seed, progress=progress
        )
    if as_json:
        return print_json(found)
    print_line(f"{found.labels:,} labels, {found.positives:,} yes. Means of {found.folds} folds.\n")
    rows = evaluation_table(plain(found))
    return print_table(list(rows[0]), [list(row.values()) for row in rows])


@app.command()
def simulate(
    target: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: the one with most labels.")
    ] = None,
    strategy: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="learn, find or random. Default: all.")
    ] = None,
    labels: Annotated[int, typer.Option(help="How many posts to label in each run.")] = 400,
    runs: Annotated[int, typer.Option(help="Each holds out another fifth of the threads.")] = 3,
    stopping: Annotated[
        bool, typer.Option("--stopping", help="Also run 'find' until the stopping rule ends it.")
    ] = False,
    seed: SeedOption = 0,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Replay the labelling queue on known labels, to see how many it needs."""
    from neat.workflows.labelling import simulate as workflow

    opened, settings = open_project(project), {"labels": labels, "runs": runs, "seed": seed}
    with working(opened, "Simulation") as progress:
        found = workflow.simulate(
            opened, target, strategy or (), **settings, stopping=stopping, progress=progress
        )
    if as_json:
        return print_json(found)
    print_line(
        f"{found.target}: {found.pool:,} posts to label, {found.held_out:,} held out for F1. "
        f"Means of {found.runs} runs.\n"
    )
    rows = (
        [name, s.labels, s.f1, f"{s.lowest_f1:.3f} to {s.highest_f1:.3f}", f"{s.found:.0%}"]
        for name, steps in found.strategies.items()
        for s in steps
    )
    print_table(["strategy", "labels", "F1", "range", "yes posts found"], rows)
    for end in found.stopping:
        print_line(
            f"The stopping rule ended a run at {end.labels:,} labels, {end.found:.1%} found."
        )
    return None


@classifier.command()
def history(
    target: TargetOption = "adr", project: ProjectOption = None, as_json: JsonOption = False
) -> None:
    """List the kept models, newest first, with their cross-validated F1."""
    from neat.workflows.relevance_report import model_history

    found = model_history(open_project(project), target)
    if as_json:
        return print_json({"models": found})
    rows = (
        [
            model.version,
            "pinned" if model.pinned else "in use" if model.current else "",
            model.kind,
            f"{datetime.fromtimestamp(model.created_at, UTC):%Y-%m-%d %H:%M}",
            model.labels,
            f"{model.threshold:.2f}",
            *(sample and f"{sample.f1:.2f}" for sample in (model.audit, model.all_labels)),
        ]
        for model in found
    )
    headers = [
        "version",
        "",
        "model",
        "trained (UTC)",
        "labels",
        "threshold",
        "F1, audit",
        "F1, all",
    ]
    return print_table(headers, rows)


@classifier.command()
def curve(
    target: TargetOption = "adr", project: ProjectOption = None, as_json: JsonOption = False
) -> None:
    """Show F1 with fewer labels, and whether more are likely to help."""
    from neat.workflows.classifiers.explain import learning_curve
    from neat.workflows.classifiers.models import threshold_in_use
    from neat.workflows.relevance_report import label_outlook, measuring_sample

    opened = open_project(project)
    name, _ = measuring_sample(opened, target)
    points = {size: each.sample(name) for size, each in learning_curve(opened, target).items()}
    in_use = threshold_in_use(opened, target)
    found = {size: each.accuracy(in_use) for size, each in points.items()}
    outlook = label_outlook(points, in_use)
    if as_json:
        return print_json({"sample": name, "threshold": in_use, "curve": found, "outlook": outlook})
    rows = ([size, each.f1, each.baseline_f1] for size, each in found.items())
    print_table(["labels", f"F1 on {name} labels", "always yes"], rows)
    return print_line(f"\n{outlook}")


@classifier.command()
def restore(
    version: Annotated[int, typer.Argument(help="From `neat classifier history`.")],
    target: TargetOption = "adr",
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Go back to an earlier model, and keep it whatever is labelled."""
    from neat.workflows.choose_relevance import restore_relevance

    opened = open_project(project)
    with working(opened, "Restoring a classifier") as progress:
        restore_relevance(opened, target, version, progress=progress)
    if as_json:
        return print_json({"target": target, "version": version})
    return print_line(f"Model {version} is in use until `neat classifier resume`.")


@classifier.command()
def resume(
    target: TargetOption = "adr", project: ProjectOption = None, as_json: JsonOption = False
) -> None:
    """Retrain as labels come in again, after a restore or with one of the paper's models."""
    from neat.workflows.choose_relevance import resume_retraining

    opened = open_project(project)
    with working(opened, "Training the classifier") as progress:
        resume_retraining(opened, target, progress=progress)
    return print_json({"target": target}) if as_json else print_line("New labels retrain it again.")


@classifier.command()
def threshold(
    value: Annotated[float | None, typer.Argument(help="Predict yes from this score on.")] = None,
    recall: Annotated[
        float | None, typer.Option(min=0, max=1, help="Choose it to reach this recall.")
    ] = None,
    precision: Annotated[
        float | None, typer.Option(min=0, max=1, help="Choose it to reach this precision.")
    ] = None,
    auto: Annotated[bool, typer.Option("--auto", help="Let each model choose, for F1.")] = False,
    target: TargetOption = "adr",
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show or set the score from which a post counts as yes."""
    from neat.workflows.classifiers.models import set_threshold, threshold_in_use
    from neat.workflows.relevance_report import threshold_for

    opened, by_goal = open_project(project), (recall, precision) != (None, None)
    if (value is not None) + by_goal + auto > 1:
        raise NeatError("Give only one of a value, --auto, and --recall or --precision.")
    if by_goal:
        value = threshold_for(opened, target, recall=recall, precision=precision)
    if value is not None or auto:
        set_threshold(opened, target, value)
    in_use = threshold_in_use(opened, target)
    if as_json:
        return print_json({"target": target, "threshold": in_use})
    return print_line(f"Posts count as yes for {target} from a score of {in_use:.3f}.")
