"""Side-effect spans on CADEC: the shipped reader, and the same after tuning on the train split.

python -m benchmarks.mentions_cadec --cadec DIR [--split dev] [--tune]
"""

import argparse
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.cadec import CadecPost, read_posts
from db.evidence import mentions_in
from neat.corpus.records import PostRecord, SpanRecord
from neat.text.mention_record import Mention
from neat.text.reader.scoring import describe
from neat.text.span_scores import Span, Tally, exact_tally, overlap_tally, span_scores
from neat.workflows.importing_store import store_posts
from neat.workflows.project import Project, open_project
from neat.workflows.reading.find_mentions import update_mentions
from neat.workflows.train_spans import train_spans


def joined(post: CadecPost) -> list[Span]:
    """Each ADR from its first fragment to its last, as `neat import` reads it."""
    return [(span.fragments[0][0], span.fragments[-1][1]) for span in post.spans_of("ADR")]


def strict_tally(found: Sequence[Span], post: CadecPost) -> Tally:
    """An ADR in several fragments is always a miss, since NEAT's spans are in one piece."""
    marked = [span.fragments for span in post.spans_of("ADR")]
    return exact_tally([(span,) for span in found], marked)


MATCHES: dict[str, Callable[[Sequence[Span], CadecPost], Tally]] = {
    "overlap": lambda found, post: overlap_tally(found, joined(post)),
    "exact, fragments joined": lambda found, post: exact_tally(found, joined(post)),
    "exact, strict": strict_tally,
}


def record(post: CadecPost, *, marked: bool) -> PostRecord:
    """A review, with its drug in the drugs column."""
    spans = [SpanRecord(*span, "effect") for span in sorted(set(joined(post)))] if marked else []
    return PostRecord(post.name, post.name, post.text, drugs=[post.drug], spans=spans)


def report(name: str, project: Project, posts: Sequence[CadecPost]) -> None:
    found: list[list[Span]] = [[] for _ in posts]
    with project.derived.read() as connection:
        for post_id, *fields in mentions_in(connection, range(1, len(posts) + 1)):
            if (mention := Mention(*fields)).is_report:
                found[post_id - 1].append((mention.start, mention.end))
    for match, tally in MATCHES.items():
        print(describe(f"{name}, {match}: ", span_scores(list(map(tally, found, posts)))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cadec", type=Path, required=True)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--tune", action="store_true")
    options = parser.parse_args()
    posts = read_posts(options.cadec, options.split)
    print(f"{options.split}: {len(posts)} posts, {sum(len(joined(p)) for p in posts)} ADR spans")
    with tempfile.TemporaryDirectory() as folder:
        project = open_project(folder, create=True)
        store_posts(project, [record(post, marked=False) for post in posts])
        update_mentions(project)
        report("shipped", project, posts)
        if options.tune:
            store_posts(
                project, [record(p, marked=True) for p in read_posts(options.cadec, "train")]
            )
            train_spans(project)
            report("tuned", project, posts)
        project.close()


if __name__ == "__main__":
    main()
