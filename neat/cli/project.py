"""Commands on the project as a whole: status and analysis."""

from pathlib import Path

import click

from neat.cli.base import (
    app,
    json_option,
    open_project,
    print_json,
    print_line,
    print_table,
    project_option,
    say,
    scheduler_option,
    working,
)


@app.command()
@project_option
@json_option
def status(project: Path | None, as_json: bool) -> None:
    """Count the project's posts, threads, members and labels."""
    from neat.workflows.status import project_status

    found = project_status(open_project(project))
    if as_json:
        return print_json(found)
    print_line(
        f"{found.posts:,} posts, {found.threads:,} threads, {found.members:,} members, "
        f"{found.labels:,} labels{' (synthetic demo)' if found.synthetic else ''}\n"
    )
    rows = ([name, *answers.values()] for name, answers in found.targets.items())
    return print_table(["target", "yes", "no", "unsure"], rows)


@app.command()
@click.option(
    "--embed/--no-embed",
    default=True,
    help="Also embed the posts: the slow stage, which improves the scores.",
)
@scheduler_option
@project_option
@json_option
def analyze(embed: bool, scheduler: str | None, project: Path | None, as_json: bool) -> None:
    """Read and score new posts, rate the members, and then embed the posts."""
    from neat.workflows import analysis

    opened = open_project(project)
    with working(opened, analysis.TITLE, task=analysis.TASK, scheduler=scheduler) as progress:
        analysis.analyze(opened, embed=embed, progress=progress)
    notes = analysis.missing_features(opened)
    if as_json:
        print_json({"notes": notes})
    say("\n".join([*notes, "Done. See the results with: neat serve"]))
