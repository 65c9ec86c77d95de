"""The search command."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from neat.cli.base import JsonOption, ProjectOption, app, open_project, print_json, print_line

if TYPE_CHECKING:
    from neat.workflows.search import Hit

DayOption = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD")]


@app.command(context_settings={"ignore_unknown_options": True})  # a query may start with "-"
def search(
    query: Annotated[str, typer.Argument(help='Words, "a phrase", a or b, -without, prefix*')] = "",
    meaning: Annotated[bool, typer.Option("--meaning", help="Search by meaning.")] = False,
    drug: Annotated[str | None, typer.Option(help="A drug or brand in the post.")] = None,
    effect: Annotated[str | None, typer.Option(help="A side effect in the post.")] = None,
    target: Annotated[str | None, typer.Option(help="Whose scores and labels to use.")] = None,
    min_score: Annotated[float, typer.Option(min=0, max=1)] = 0.0,
    label: Literal["yes", "no", "unsettled", "unlabelled"] | None = None,
    source: str | None = None,
    since: DayOption = None,
    until: DayOption = None,
    order: Literal["score", "match", "newest", "oldest", "thanks", "length"] = "score",
    limit: Annotated[int, typer.Option(min=0)] = 20,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find posts by their words, their meaning or filters."""
    from neat.workflows.search import results_among, search_posts
    from neat.workflows.selection import PostFilter

    opened = open_project(project)
    wanted = PostFilter(
        query,
        drug=drug,
        effect=effect,
        target=target,
        min_score=min_score,
        label=label,
        source=source,
        since=since.date() if since else None,
        until=until.date() if until else None,
    )
    if meaning:
        from neat.workflows.similar import search_by_meaning

        nearest = search_by_meaning(opened, query, limit, only=wanted)
        results = results_among(opened, nearest, wanted)
    else:
        results = search_posts(opened, wanted, order=order, limit=limit)
    if as_json:
        posts = [_fields(hit) for hit in results.hits]
        return print_json({"total": results.total, "threads": results.threads, "posts": posts})
    for hit in results.hits:
        print_line(f"{hit.post.key}  {hit.thread_title}")
        print_line("    " + " ".join("".join(piece.text for piece in hit.snippet).split()) + "\n")
    return print_line(f"{results.total:,} posts in {results.threads:,} threads")


def _fields(hit: "Hit") -> dict[str, Any]:
    post = hit.post
    return {
        "source": post.source,
        "thread_id": post.thread_key,
        "post_id": post.key,
        "author": post.author,
        "thanks": post.thanks,
        "text": post.text,
        **{f"{target}_score": score for target, score in hit.scores.items()},
    }
