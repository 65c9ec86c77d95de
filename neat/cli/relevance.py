"""Commands on the post classifiers."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import click

from neat.cli.base import (
    app,
    command_group,
    evaluate,
    json_option,
    open_project,
    print_json,
    print_line,
    print_table,
    project_option,
    scheduler_option,
    seed_option,
    train,
    working,
)
from neat.errors import NeatError
from neat.plain_data import plain

classifier = command_group("classifier", "List, restore and adjust the post classifiers.")

MODELS = (
    "fast, tuned, distilbert, or svm-emb, crf-emb, svm-bert, crf-bert with or without +features"
)
target_option = click.option("--target", default="adr", metavar="NAME", help="The target.")


@train.command("relevance")
@click.option("--model", default="fast", metavar="NAME", help=f"One of {MODELS}.")
@click.option("--target", metavar="NAME", help="Default: all.")
@click.option("--force", is_flag=True, help="Use a tuned model even if it is not better.")
@seed_option
@scheduler_option
@project_option
@json_option
def train_relevance(
    model: str,
    target: str | None,
    force: bool,
    seed: int,
    scheduler: str | None,
    project: Path | None,
    as_json: bool,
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
@target_option
@click.option(
    "--model", multiple=True, metavar="NAME", help=f"Repeat it to compare with the first. {MODELS}."
)
@seed_option
@scheduler_option
@project_option
@json_option
def evaluate_relevance(
    target: str,
    model: Sequence[str],
    seed: int,
    scheduler: str | None,
    project: Path | None,
    as_json: bool,
) -> None:
    """Cross-validate classifiers on a target's labels, in ten folds by thread."""
    from neat.workflows import evaluate_relevance as workflow
    from neat.workflows.relevance_report import evaluation_table

    opened = open_project(project)
    with working(opened, "Comparing classifiers", scheduler=scheduler) as progress:
        found = workflow.evaluate_relevance(opened, target, model, seed=seed, progress=progress)
    if as_json:
        return print_json(found)
    print_line(f"{found.labels:,} labels, {found.positives:,} yes. Means of {found.folds} folds.\n")
    rows = evaluation_table(plain(found))
    return print_table(list(rows[0]), [list(row.values()) for row in rows])


@app.command()
@click.option("--target", metavar="NAME", help="Default: the one with most labels.")
@click.option(
    "--strategy", multiple=True, metavar="NAME", help="learn, find or random. Default: all."
)
@click.option("--labels", default=400, help="How many posts to label in each run.")
@click.option("--runs", default=3, help="Each holds out another fifth of the threads.")
@click.option("--stopping", is_flag=True, help="Also run 'find' until the stopping rule ends it.")
@seed_option
@project_option
@json_option
def simulate(
    target: str | None,
    strategy: Sequence[str],
    labels: int,
    runs: int,
    stopping: bool,
    seed: int,
    project: Path | None,
    as_json: bool,
) -> None:
    """Replay the labelling queue on known labels, to see how many it needs."""
    from neat.workflows.labelling import simulate as workflow

    opened, settings = open_project(project), {"labels": labels, "runs": runs, "seed": seed}
    with working(opened, "Simulation") as progress:
        found = workflow.simulate(
            opened, target, strategy, **settings, stopping=stopping, progress=progress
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
@target_option
@project_option
@json_option
def history(target: str, project: Path | None, as_json: bool) -> None:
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
        "F1, random sample",
        "F1, all",
    ]
    return print_table(headers, rows)


@classifier.command()
@target_option
@project_option
@json_option
def curve(target: str, project: Path | None, as_json: bool) -> None:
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
@click.argument("version", type=int, help="From `neat classifier history`.")
@target_option
@project_option
@json_option
def restore(version: int, target: str, project: Path | None, as_json: bool) -> None:
    """Go back to an earlier model, and keep it whatever is labelled."""
    from neat.workflows.choose_relevance import restore_relevance

    opened = open_project(project)
    with working(opened, "Restoring a classifier") as progress:
        restore_relevance(opened, target, version, progress=progress)
    if as_json:
        return print_json({"target": target, "version": version})
    return print_line(f"Model {version} is in use until `neat classifier resume`.")


@classifier.command()
@target_option
@project_option
@json_option
def resume(target: str, project: Path | None, as_json: bool) -> None:
    """Retrain as labels come in again, after a restore or with one of the paper's models."""
    from neat.workflows.choose_relevance import resume_retraining

    opened = open_project(project)
    with working(opened, "Training the classifier") as progress:
        resume_retraining(opened, target, progress=progress)
    return print_json({"target": target}) if as_json else print_line("New labels retrain it again.")


@classifier.command()
@click.argument("value", type=float, required=False, help="Predict yes from this score on.")
@click.option("--recall", type=click.FloatRange(0, 1), help="Choose it to reach this recall.")
@click.option("--precision", type=click.FloatRange(0, 1), help="Choose it to reach this precision.")
@click.option("--auto", is_flag=True, help="Let each model choose, for F1.")
@target_option
@project_option
@json_option
def threshold(
    value: float | None,
    recall: float | None,
    precision: float | None,
    auto: bool,
    target: str,
    project: Path | None,
    as_json: bool,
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
