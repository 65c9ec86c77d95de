"""What all commands share: the command groups, the project option, printing and progress."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from neat.plain_data import plain
from neat.progress import Progress

if TYPE_CHECKING:
    from neat.workflows.project import Project

Command = TypeVar("Command", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)

# The order of `neat --help`.
TOPICS = {
    "Start": "import analyze serve demo status",
    "Findings": "drugs drug compare signals review-signal check report search export",
    "Labelling": "target overlap agreement changes simulate",
    "Models": "train evaluate classifier reader reference vocabulary",
    "The project": "imports undo-import user backup restore forget",
}


class _ByTopic(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for topic, names in TOPICS.items():
            with formatter.section(topic):
                formatter.write_dl(
                    [(name, self.commands[name].get_short_help_str(200)) for name in names.split()]
                )


def _allow_overwriting(context: click.Context, _: click.Parameter, force: bool) -> None:
    if force:
        from neat.workflows.exports.output_files import overwriting

        context.with_resource(overwriting())


project_option = click.option(
    "--project",
    type=PATH,
    metavar="FOLDER",
    help="The project folder. Default: NEAT_PROJECT, else ./neat-project.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
# For every command that writes a file. Declaring it is enough.
force_option = click.option(
    "--force",
    is_flag=True,
    callback=_allow_overwriting,
    expose_value=False,
    help="Replace a file that NEAT did not write.",
)
seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**31 - 1), default=0, help="Seeds folds and training."
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Do the heavy work on this Dask cluster."
)


def day_option(name: str, summary: str) -> Callable[[Command], Command]:
    return click.option(
        name,
        type=click.DateTime(["%Y-%m-%d"]),
        callback=lambda context, option, moment: moment and moment.date(),
        metavar="YYYY-MM-DD",
        help=summary,
    )


@click.group(cls=_ByTopic, context_settings={"show_default": True, "max_content_width": 120})
@project_option
def app(project: Path | None) -> None:
    """Side effects, coping and credibility in patient forums."""
    if project is not None:
        os.environ["NEAT_PROJECT"] = str(project)


def command_group(name: str, help_text: str) -> click.Group:
    group = click.Group(name, help=help_text)
    app.add_command(group)
    return group


train = command_group("train", "Train a model, make it current and rescore.")
evaluate = command_group("evaluate", "Measure models against their baselines.")


def open_project(folder: Path | None, *, create: bool = False) -> "Project":
    from neat.workflows import project

    opened = project.open_project(folder, create=create)
    if opened.read_only:
        say("The project is read-only, so nothing that this command computes is kept in it.")
    return opened


def progress_bar() -> AbstractContextManager[Progress]:
    """Progress on standard error: a bar in a terminal, a line per step in a log."""
    return _terminal_bar() if sys.stderr.isatty() else nullcontext(_step_lines())


def _step_lines() -> Progress:
    shown: set[str] = set()

    def show(step: str, done: int, total: int) -> None:
        if step not in shown:
            shown.add(step)
            say(f"{step}...")

    return show


@contextmanager
def _terminal_bar() -> Iterator[Progress]:
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
    )
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as display:

        def show(step: str, done: int, total: int) -> None:
            if not display.tasks or display.tasks[0].description != step:
                for task in display.task_ids:
                    display.remove_task(task)
                display.add_task(step, total=total or None, completed=done)
            display.update(display.task_ids[0], completed=done, total=total or None)

        yield show


@contextmanager
def working(
    project: "Project", title: str, *, task: str = "", scheduler: str | None = None
) -> Iterator[Progress]:
    """Long work in a command: with a progress bar, listed in the app, on a cluster if asked."""
    from neat.workflows.batches import on_cluster
    from neat.workflows.jobs.control import tracked
    from neat.workflows.jobs.processes import work_in_background

    work_in_background()
    with (
        on_cluster(scheduler),
        progress_bar() as bar,
        tracked(project, title, task or title, bar) as progress,
    ):
        yield progress


def say(message: str) -> None:
    """A message for the person, on standard error."""
    click.echo(printable(message), err=True)


def print_line(text: str = "") -> None:
    """A line of the result, on standard output."""
    click.echo(printable(text))


def print_json(result: Any) -> None:
    click.echo(json.dumps(plain(result), indent=2))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    cells = [list(headers), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print_line("  ".join(map(str.ljust, row, widths)).rstrip())


def _cell(value: Any) -> str:
    match value:
        case None:
            return "-"
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.3f}"
    return " ".join(str(value).split())


def printable(text: str) -> str:
    """Without control characters, which a post could use to drive the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)
