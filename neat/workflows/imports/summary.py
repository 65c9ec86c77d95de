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
    dropped_rows: int = 0  # with the id of an earlier row of these files, but another text
    dropped_ids: list[str] = field(default_factory=list)  # the first few
    updated_thanks: int = 0
    forgotten_posts: int = 0  # left out, because their authors asked to be forgotten
    drug_tags: int = 0
    labels: int = 0
    conflicting_labels: int = 0  # replaced by a later row with the same post and annotator
    spans: int = 0
    problem_rows: int = 0
    problems: list[str] = field(default_factory=list)  # the first few
    notes: list[str] = field(default_factory=list)
    files: list[FileReport] = field(default_factory=list)

    @property
    def changes_anything(self) -> bool:
        return any((self.new_posts, self.updated_thanks, self.drug_tags, self.labels, self.spans))

    def describe(self) -> str:
        """Such as "120 new posts, 30 known posts, 1 label"."""
        counts = {
            "new post": self.new_posts,
            "known post": self.known_posts,
            "dropped row": self.dropped_rows,
            "changed thanks count": self.updated_thanks,
            "label": self.labels,
            "span": self.spans,
            "problem row": self.problem_rows,
        }
        named = [(noun, n) for noun, n in counts.items() if n or noun == "new post"]
        return ", ".join(f"{n:,} {noun}{'' if n == 1 else 's'}" for noun, n in named)

    def count_known(self, post_id: str, text_differs: bool) -> None:
        self.known_posts += 1
        self.differing_texts += text_differs
        if text_differs and len(self.differing_ids) < _EXAMPLES:
            self.differing_ids.append(post_id)

    def count_reused_id(self, post_id: str) -> None:
        self.dropped_rows += 1
        if len(self.dropped_ids) < _EXAMPLES:
            self.dropped_ids.append(post_id)

    def complete(self, log: ReadLog) -> "ImportSummary":
        """Add what reading found, and put into words what the counts alone would not explain."""
        self.problem_rows, self.problems, self.files = log.problem_rows, log.problems, log.files
        self.notes = list(log.notes)
        if self.differing_texts:
            self.notes.append(
                f"Posts with a known id but a different text: {self.differing_texts:,}, such as "
                f"{', '.join(map(shown, self.differing_ids))}. The stored text stays, and gets "
                "these rows' labels and thanks. If they are other posts, these files need a "
                "source name of their own: take the import back if it has run, and repeat it."
            )
        if self.dropped_rows:
            self.notes.append(
                f"Rows left out because an earlier row has the same id but a different text: "
                f"{self.dropped_rows:,}, such as {', '.join(map(shown, self.dropped_ids))}. "
                "If they are other posts and not edits, give them new ids and import again."
            )
        if self.conflicting_labels:
            self.notes.append(
                f"Labels that a later row contradicts: {self.conflicting_labels:,}. The last one "
                "counts. If different people gave them, add a column named annotator."
            )
        if self.forgotten_posts:
            self.notes.append(f"Posts left out as by forgotten authors: {self.forgotten_posts:,}.")
        return self
