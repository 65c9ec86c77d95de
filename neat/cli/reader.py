"""Commands for second readers: a language model of your own, or another extractor's file."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

import click

from neat.cli import base
from neat.cli.base import PATH, day_option, force_option, json_option, project_option, seed_option
from neat.errors import NeatError

reader = base.command_group("reader", "Let a language model or another extractor read posts.")

name_argument = click.argument("name", help="The reader's name in this project.")


@reader.command("list")
@project_option
@json_option
def list_readers(project: Path | None, as_json: bool) -> None:
    """Show the second readers, what they have read, and which reader counts."""
    _print_readers(project, as_json)


def _print_readers(project: Path | None, as_json: bool) -> None:
    from neat.workflows.second_reading.choosing import list_readers, reader_table

    readers = list_readers(base.open_project(project))
    if as_json:
        return base.print_json(readers)
    rows = reader_table(readers)
    return base.print_table(list(rows[0]), [list(row.values()) for row in rows])


@reader.command()
@name_argument
@click.option("--url", required=True, help="The server, such as http://localhost:11434/v1.")
@click.option("--model", required=True, help="As the server names it.")
@click.option("--concurrency", default=4, help="Requests at once.")
@click.option("--per-minute", type=int, help="The most requests a minute.")
@click.option(
    "--set",
    "options",
    multiple=True,
    metavar="FIELD=JSON",
    help="Add to each request; null leaves out.",
)
@click.option("--consent", metavar="HOST", help="Allow masked posts to go to this host.")
@project_option
def connect(
    name: str,
    url: str,
    model: str,
    concurrency: int,
    per_minute: int | None,
    options: Sequence[str],
    consent: str | None,
    project: Path | None,
) -> None:
    """Add a server that speaks the OpenAI chat protocol, or change its settings."""
    from neat.text.second_reader.server import ChatServer, parse_options
    from neat.workflows.second_reading.choosing import connect_reader

    server = ChatServer(url, model, concurrency, per_minute, parse_options(options))
    added = connect_reader(base.open_project(project), name, server, consent=consent)
    base.say(
        f"Saved {name}. If its server needs a key, put that in {added.key_variable}. "
        f"Try it with: neat reader read {name} --samples"
    )


@reader.command()
@name_argument
@click.option("--drug", help="Only posts about this drug or class.")
@click.option("--search", default="", help="Only posts that match this search.")
@click.option("--source", help="Only posts of this source.")
@day_option("--since", "Only posts from this day on.")
@day_option("--until", "Only posts up to this day.")
@click.option("--unsure", is_flag=True, help="Only where the built-in reader is unsure.")
@click.option("--checked", is_flag=True, help="Only posts that the team has checked.")
@click.option("--samples", is_flag=True, help="The built-in sample posts instead.")
@click.option("--limit", type=int, help="At most this many, drawn at random.")
@click.option("--retry", is_flag=True, help="Ask again where the model failed.")
@click.option("--estimate", is_flag=True, help="Stop after the trial and estimate.")
@click.option("--yes", is_flag=True, help="Go on after the estimate without asking.")
@project_option
@json_option
def read(
    name: str,
    drug: str | None,
    search: str,
    source: str | None,
    since: date | None,
    until: date | None,
    unsure: bool,
    checked: bool,
    samples: bool,
    limit: int | None,
    retry: bool,
    estimate: bool,
    yes: bool,
    project: Path | None,
    as_json: bool,
) -> None:
    """Let a model read posts: a small trial, an estimate, and then the rest."""
    from neat.workflows.second_reading.asking import TITLE, read_posts, try_reader
    from neat.workflows.second_reading.selection import Selection
    from neat.workflows.selection import PostFilter

    wanted = PostFilter(search, source=source, since=since, until=until)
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
    return _print_readers(project, as_json=False)


def _confirm(question: str) -> None:
    try:
        click.confirm(question, abort=True, err=True)
    except click.Abort:
        raise NeatError("Nothing more was done. To go ahead unasked, add --yes.") from None


@reader.command("import")
@click.argument("file", type=PATH, help="In the columns of `export mentions --details`.")
@click.option(
    "--all-posts", is_flag=True, help="Posts without rows were read too, and hold nothing."
)
@project_option
@json_option
def import_readings(file: Path, all_posts: bool, project: Path | None, as_json: bool) -> None:
    """Add another extractor's readings, as a reader that is named after the file."""
    from neat.workflows.second_reading.files import TITLE, import_readings

    opened = base.open_project(project)
    with base.working(opened, TITLE) as progress:
        done = import_readings(opened, file, all_posts=all_posts, progress=progress)
    base.print_json(done) if as_json else base.print_line(str(done))


@reader.command()
@click.option("--output", "-o", type=PATH, required=True, help="The table to write.")
@force_option
@project_option
def samples(output: Path, project: Path | None) -> None:
    """Write the sample posts, so that another extractor can read them and be scored."""
    from neat.workflows.second_reading.files import export_samples

    base.say(f"Wrote {export_samples(output).rows:,} sample posts to {output}.")


@reader.command()
@project_option
@json_option
def compare(project: Path | None, as_json: bool) -> None:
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
@click.argument("name", help="A second reader, or built-in.")
@project_option
@json_option
def use(name: str, project: Path | None, as_json: bool) -> None:
    """Make a reader's readings count. The built-in reader keeps the posts that it has not read."""
    from neat.workflows.second_reading.choosing import use_reader
    from neat.workflows.second_reading.stored import read_by

    opened = base.open_project(project)
    with base.working(opened, "Choosing the reader") as progress:
        use_reader(opened, name, progress=progress)
    note = read_by(opened)
    base.print_json({"reader": name, "read_by": note}) if as_json else base.print_line(note)


@reader.command()
@name_argument
@click.option("--most-posts", type=click.IntRange(1), default=5000, help="To learn from.")
@click.option("--test-only", is_flag=True, help="Measure the gain; change nothing.")
@seed_option
@project_option
@json_option
def teach(
    name: str, most_posts: int, test_only: bool, seed: int, project: Path | None, as_json: bool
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
@name_argument
@project_option
def withdraw_consent(name: str, project: Path | None) -> None:
    """Send no more posts to a reader's host. Its readings stay."""
    from neat.workflows.second_reading.choosing import withdraw_consent

    withdraw_consent(base.open_project(project), name)
    base.say(f"{name} gets no more posts.")


@reader.command()
@name_argument
@click.option("--yes", is_flag=True, help="Do not ask first.")
@project_option
def remove(name: str, yes: bool, project: Path | None) -> None:
    """Delete a second reader with all its readings."""
    from neat.workflows.second_reading import choosing, stored

    opened = base.open_project(project)
    posts = stored.reader_summary(opened, stored.find_reader(opened, name)).posts
    if not yes:
        _confirm(base.printable(f"Delete {name} and its readings of {posts:,} posts?"))
    with base.working(opened, "Removing a reader") as progress:
        choosing.remove_reader(opened, name, progress=progress)
    base.say(f"Removed {name}.")
