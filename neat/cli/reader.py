"""Commands for second readers: a language model of your own, or another extractor's file."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from neat.cli import base
from neat.cli.base import ForceOption, JsonOption, ProjectOption, SeedOption
from neat.errors import NeatError

reader = base.command_group("reader", "Let a language model or another extractor read posts.")

Name = Annotated[str, typer.Argument(help="The reader's name in this project.")]
Day = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD")]


def _flag(name: str, summary: str) -> Any:
    return typer.Option(name, help=summary)


@reader.command("list")
def list_readers(project: ProjectOption = None, as_json: JsonOption = False) -> None:
    """Show the second readers, what they have read, and which reader counts."""
    from neat.workflows.second_reading.choosing import list_readers, reader_table

    readers = list_readers(base.open_project(project))
    if as_json:
        return base.print_json(readers)
    rows = reader_table(readers)
    return base.print_table(list(rows[0]), [list(row.values()) for row in rows])


@reader.command()
def connect(
    name: Name,
    url: Annotated[str, typer.Option(help="The server, such as http://localhost:11434/v1.")],
    model: Annotated[str, typer.Option(help="As the server names it.")],
    concurrency: Annotated[int, typer.Option(help="Requests at once.")] = 4,
    per_minute: Annotated[int | None, typer.Option(help="The most requests a minute.")] = None,
    options: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="FIELD=JSON", help="Add to each request; null leaves out."),
    ] = None,
    consent: Annotated[
        str | None, typer.Option(metavar="HOST", help="Allow masked posts to go to this host.")
    ] = None,
    project: ProjectOption = None,
) -> None:
    """Add a server that speaks the OpenAI chat protocol, or change its settings."""
    from neat.text.second_reader.server import ChatServer, parse_options
    from neat.workflows.second_reading.choosing import connect_reader

    server = ChatServer(url, model, concurrency, per_minute, parse_options(options or ()))
    added = connect_reader(base.open_project(project), name, server, consent=consent)
    base.say(
        f"Saved {name}. If its server needs a key, put that in {added.key_variable}. "
        f"Try it with: neat reader read {name} --samples"
    )


@reader.command()
def read(
    name: Name,
    drug: Annotated[str | None, typer.Option(help="Only posts about this drug or class.")] = None,
    search: Annotated[str, typer.Option(help="Only posts that match this search.")] = "",
    source: Annotated[str | None, typer.Option(help="Only posts of this source.")] = None,
    since: Day = None,
    until: Day = None,
    unsure: Annotated[bool, _flag("--unsure", "Only where the built-in reader is unsure.")] = False,
    checked: Annotated[bool, _flag("--checked", "Only posts that the team has checked.")] = False,
    samples: Annotated[bool, _flag("--samples", "The built-in sample posts instead.")] = False,
    limit: Annotated[int | None, typer.Option(help="At most this many, drawn at random.")] = None,
    retry: Annotated[bool, _flag("--retry", "Ask again where the model failed.")] = False,
    estimate: Annotated[bool, _flag("--estimate", "Stop after the trial and estimate.")] = False,
    yes: Annotated[bool, _flag("--yes", "Go on after the estimate without asking.")] = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Let a model read posts: a small trial, an estimate, and then the rest."""
    from neat.workflows.second_reading.asking import TITLE, read_posts, try_reader
    from neat.workflows.second_reading.selection import Selection
    from neat.workflows.selection import PostFilter

    days = {"since": since and since.date(), "until": until and until.date()}
    wanted = PostFilter(search, source=source, **days)  # type: ignore[arg-type]
    selection = Selection(
        drug=drug,
        wanted="" if wanted == PostFilter() else wanted,
        unsure=unsure,
        checked=checked,
        samples=samples,
        limit=limit,
        retry=retry,
    )
    opened = base.open_project(project)
    with base.working(opened, TITLE) as progress:
        expected = try_reader(opened, name, selection, progress=progress)
    if estimate:
        return base.print_json(expected) if as_json else base.print_line(str(expected))
    base.say(str(expected))
    if expected.to_read and not yes:
        _confirm("Read them?")
    with base.working(opened, TITLE) as progress:
        run = read_posts(opened, name, selection, progress=progress)
    if as_json:
        return base.print_json(run)
    base.print_line(f"{run}\n")
    return list_readers(project)


def _confirm(question: str) -> None:
    try:
        typer.confirm(question, abort=True, err=True)
    except typer.Abort:
        raise NeatError("Nothing more was done. To go ahead unasked, add --yes.") from None


@reader.command("import")
def import_readings(
    file: Annotated[Path, typer.Argument(help="In the columns of `export mentions --details`.")],
    all_posts: Annotated[
        bool, _flag("--all-posts", "Posts without rows were read too, and hold nothing.")
    ] = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add another extractor's readings, as a reader that is named after the file."""
    from neat.workflows.second_reading.files import TITLE, import_readings

    opened = base.open_project(project)
    with base.working(opened, TITLE) as progress:
        done = import_readings(opened, file, all_posts=all_posts, progress=progress)
    base.print_json(done) if as_json else base.print_line(str(done))


@reader.command()
def samples(
    output: Annotated[Path, typer.Option("--output", "-o", help="The table to write.")],
    force: ForceOption = False,
    project: ProjectOption = None,
) -> None:
    """Write the sample posts, so that another extractor can read them and be scored."""
    from neat.workflows.second_reading.files import export_samples

    base.say(f"Wrote {export_samples(output).rows:,} sample posts to {output}.")


@reader.command()
def compare(project: ProjectOption = None, as_json: JsonOption = False) -> None:
    """Score the readers on the sample posts and the team's. No model is asked."""
    from neat.plain_data import plain
    from neat.workflows.second_reading import comparison

    opened = base.open_project(project)
    with base.working(opened, "Comparing readers") as progress:
        scores = comparison.compare_readers(opened, progress=progress)
    if as_json:
        return base.print_json(scores)
    rows = comparison.comparison_table(plain(scores))
    base.print_table(list(rows[0]), [list(row.values()) for row in rows])
    return base.say(
        f"{comparison.EXPLANATION}\nA model is scored once it has read those posts: "
        "neat reader read NAME --samples, or --checked."
    )


@reader.command()
def use(
    name: Annotated[str, typer.Argument(help="A second reader, or built-in.")],
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a reader's readings count. The built-in reader keeps the posts that it has not read."""
    from neat.workflows.second_reading.choosing import use_reader
    from neat.workflows.second_reading.stored import read_by

    opened = base.open_project(project)
    with base.working(opened, "Choosing the reader") as progress:
        use_reader(opened, name, progress=progress)
    note = read_by(opened)
    base.print_json({"reader": name, "read_by": note}) if as_json else base.print_line(note)


@reader.command()
def teach(
    name: Name,
    most_posts: Annotated[int, typer.Option(min=1, help="To learn from.")] = 5000,
    test_only: Annotated[bool, _flag("--test-only", "Measure the gain; change nothing.")] = False,
    seed: SeedOption = 0,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Tune the built-in reader on this one's readings, and use it if it then does better."""
    from neat.cli.mentions import print_evaluation
    from neat.workflows.second_reading.teaching import teach_built_in

    opened = base.open_project(project)
    with base.working(opened, "Teaching the reader") as progress:
        test = teach_built_in(
            opened, name, most_posts=most_posts, test_only=test_only, seed=seed, progress=progress
        )
    if as_json:
        return base.print_json(test)
    print_evaluation(test)
    changed = "now is the tuned one" if test.tuned_is_better and not test_only else "is unchanged"
    return base.print_line(f"That is agreement with {name}. The built-in reader {changed}.")


@reader.command("withdraw-consent")
def withdraw_consent(name: Name, project: ProjectOption = None) -> None:
    """Send no more posts to a reader's host. Its readings stay."""
    from neat.workflows.second_reading.choosing import withdraw_consent

    withdraw_consent(base.open_project(project), name)
    base.say(f"{name} gets no more posts.")


@reader.command()
def remove(
    name: Name,
    yes: Annotated[bool, _flag("--yes", "Do not ask first.")] = False,
    project: ProjectOption = None,
) -> None:
    """Delete a second reader with all its readings."""
    from neat.workflows.second_reading import choosing, stored

    opened = base.open_project(project)
    posts = stored.reader_summary(opened, stored.find_reader(opened, name)).posts
    if not yes:
        _confirm(base.printable(f"Delete {name} and its readings of {posts:,} posts?"))
    with base.working(opened, "Removing a reader") as progress:
        choosing.remove_reader(opened, name, progress=progress)
    base.say(f"Removed {name}.")
