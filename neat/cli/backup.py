"""Commands that keep people and labels safe: backup, restore and forget."""

import sys
from pathlib import Path

import click

from neat.cli.base import (
    PATH,
    app,
    force_option,
    json_option,
    open_project,
    print_json,
    printable,
    progress_bar,
    project_option,
    say,
    working,
)


@app.command()
@click.argument("file", type=PATH, help="Such as study.zip.")
@force_option
@project_option
@json_option
def backup(file: Path, project: Path | None, as_json: bool) -> None:
    """Save posts, labels, accounts, vocabulary and models to one file."""
    from neat.workflows.backup import backup_project

    with progress_bar() as progress:
        done = backup_project(open_project(project), file, progress=progress)
    if as_json:
        print_json(done)
    say(f"Wrote {done.file} ({done.bytes / 10**6:,.1f} MB). Nothing in it is masked: keep it safe.")


@app.command()
@click.argument("file", type=PATH, help="A file that backup wrote.")
@click.option("--replace", "--force", is_flag=True, help="Set aside a project that is in the way.")
@project_option
@json_option
def restore(file: Path, replace: bool, project: Path | None, as_json: bool) -> None:
    """Check a backup, and make it the project."""
    from neat.workflows.restore import restore_project

    with progress_bar() as progress:
        done = restore_project(file, project, replace=replace, progress=progress)
    if as_json:
        print_json(done)
    say(f"Restored {done.folder} (posts: {done.posts:,}). Rebuild its scores with: neat analyze")
    if done.forgotten_again:
        say(f"Members forgotten since the backup were erased again: {done.forgotten_again:,}.")
    if done.replaced:
        say(f"The replaced project is in {done.replaced}. Delete it once you are sure.")


@app.command()
@click.argument("author", help="A real name or a pseudonym.")
@click.option("--source", metavar="NAME", help="Needed if several sources have the name.")
@click.option("--retrain/--no-retrain", default=True, help="Analyse again, since all models go.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask in a terminal.")
@project_option
@json_option
def forget(
    author: str, source: str | None, retrain: bool, yes: bool, project: Path | None, as_json: bool
) -> None:
    """Erase a member for good, and keep them out of later imports."""
    from neat.workflows.erasure import forget as forgetting
    from neat.workflows.erasure.plan import find_member

    opened = open_project(project)
    member = find_member(opened, author, source=source)
    if member and not yes and sys.stdin.isatty() and sys.stderr.isatty():
        question = f"Erase {member.name} (posts: {member.posts:,}), their labels and all models?"
        click.confirm(printable(question), abort=True, err=True)
    with working(opened, forgetting.TITLE, task=forgetting.TASK) as progress:
        done = forgetting.forget(opened, author, source=source, retrain=retrain, progress=progress)
    if as_json:
        print_json(done)
    for folder in done.unreadable_copies:
        say(f"{folder} could not be opened and may still hold them. Delete it once you are sure.")
    if member is None:
        return say("This member has been forgotten already.")
    return say(
        f"Forgotten. Posts erased: {done.posts:,}. Labels erased with them: {done.labels:,}. "
        f"Other posts in which their name or words are now masked: {done.masked_posts:,}.\n"
        "Earlier exports, reports and backups still hold the member: replace those."
    )
