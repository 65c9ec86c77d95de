"""The search command."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from neat.cli.base import (
    app,
    day_option,
    json_option,
    open_project,
    print_json,
    print_line,
    project_option,
)

if TYPE_CHECKING:
    from neat.workflows.search import Order, SearchHit


@app.command(context_settings={"ignore_unknown_options": True})  # a query may start with "-"
@click.argument("query", default="", help='Words, "a phrase", a or b, -without, prefix*')
@click.option("--meaning", is_flag=True, help="Search by meaning.")
@click.option("--drug", help="A drug or brand in the post.")
@click.option("--effect", help="A side effect in the post.")
@click.option("--target", help="Whose scores and labels to use.")
@click.option("--min-score", type=click.FloatRange(0, 1), default=0.0, help="For that target.")
@click.option(
    "--label", type=click.Choice(["yes", "no", "unsettled", "unlabelled"]), help="For that target."
)
@click.option("--source", help="Only posts of this source.")
@day_option("--since", "Only posts from this day on.")
@day_option("--until", "Only posts up to this day.")
@click.option(
    "--order",
    type=click.Choice(["score", "match", "newest", "oldest", "thanks", "length"]),
    default="score",
)
@click.option("--limit", type=click.IntRange(0), default=20, help="How many posts to show.")
@project_option
@json_option
def search(
    query: str,
    meaning: bool,
    drug: str | None,
    effect: str | None,
    target: str | None,
    min_score: float,
    label: str | None,
    source: str | None,
    since: date | None,
    until: date | None,
    order: "Order",
    limit: int,
    project: Path | None,
    as_json: bool,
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
        since=since,
        until=until,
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


def _fields(hit: "SearchHit") -> dict[str, Any]:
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
