"""What an import did, in numbers and in words."""

from dataclasses import dataclass, field

from neat.corpus.log import FileReport, ReadLog, shown

_EXAMPLES = 3


@dataclass
class ImportSummary:
    import_id: int | None = None  # None when there was nothing to add
    sources: list[str] = field(default_factory=list)
    new_posts: int = 0
    known_posts: int = 0  # already in the project, or earlier in these files
    differing_texts: int = 0  # known posts whose stored text stays
    differing_ids: list[str] = field(default_factory=list)  # the first few
    updated_posts: int = 0  # known posts that get another author, thread, date or the like
    updated_thanks: int = 0
    forgotten_posts: int = 0  # left out, because their authors asked to be forgotten
    drug_tags: int = 0
    labels: int = 0
    conflicting_labels: int = 0  # replaced by a later row with the same post and annotator
    spans: int = 0
    links: int = 0
    other_relations: int = 0  # left out, since NEAT does not link such spans
    decisions: int = 0
    problem_rows: int = 0
    problems: list[str] = field(default_factory=list)  # the first few
    notes: list[str] = field(default_factory=list)
    files: list[FileReport] = field(default_factory=list)

    @property
    def changes_anything(self) -> bool:
        posts = (self.new_posts, self.updated_posts, self.updated_thanks, self.drug_tags)
        return any((*posts, self.labels, self.spans, self.links, self.decisions))

    def describe(self) -> str:
        """Such as "120 new posts, 30 known posts, 1 label"."""
        counts = {
            "new post": self.new_posts,
            "known post": self.known_posts,
            "updated post": self.updated_posts,
            "changed thanks count": self.updated_thanks,
            "label": self.labels,
            "span": self.spans,
            "link": self.links,
            "decision": self.decisions,
            "problem row": self.problem_rows,
        }
        named = [(noun, n) for noun, n in counts.items() if n or noun == "new post"]
        return ", ".join(f"{n:,} {noun}{'' if n == 1 else 's'}" for noun, n in named)

    def count_known(self, post_id: str, text_differs: bool) -> None:
        self.known_posts += 1
        self.differing_texts += text_differs
        if text_differs and len(self.differing_ids) < _EXAMPLES:
            self.differing_ids.append(post_id)

    def complete(self, log: ReadLog) -> "ImportSummary":
        """Add what reading found, and put into words what the counts alone would not explain."""
        self.problem_rows, self.problems, self.files = log.problem_rows, log.problems, log.files
        self.notes = list(log.notes)
        if self.differing_texts:
            self.notes.append(
                f"Posts with a known id but a different text: {self.differing_texts:,}, such as "
                f"{', '.join(map(shown, self.differing_ids))}. They look like edits of the "
                "same posts, and the stored text stays."
            )
        if self.conflicting_labels:
            self.notes.append(
                f"Labels that a later row contradicts: {self.conflicting_labels:,}. The last one "
                "counts. If different people gave them, add a column named annotator."
            )
        if self.other_relations:
            self.notes.append(
                f"Relations left out: {self.other_relations:,}. A link joins a side effect and "
                "a drug, or a way to cope and a side effect."
            )
        if self.forgotten_posts:
            self.notes.append(f"Posts left out as by forgotten authors: {self.forgotten_posts:,}.")
        return self
