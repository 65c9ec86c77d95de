"""Side effects written as a complaint about a part of the body, in either order and in lists."""

from collections.abc import Iterator, Mapping, Sequence

from neat.text.lexicon.phrases import Hit
from neat.text.lexicon.word_lists import word_lists
from neat.text.lexicon.words import WordReader
from neat.text.vocabulary import Effect

_JOINERS = frozenset({",", "and", "or", "/"})
_LONGEST_LINK = 5
_LEFT, _RIGHT = -1, 1


class BodyComplaints:
    def __init__(self, reader: WordReader, concepts: Mapping[str, Effect]) -> None:
        lists = word_lists("body")
        self._concepts = concepts
        self._sides = reader.stem_set(lists["sides"])
        self._links = {
            _LEFT: reader.stem_set(lists["after_part"]),
            _RIGHT: reader.stem_set(lists["before_part"]) | self._sides | {reader.stem("side")},
        }
        self._list_links = _JOINERS | self._sides | reader.stem_set("my both")
        self.regions = {
            stem: region
            for region, parts in lists["regions"].items()
            for stem in reader.stem_set(parts)
        }
        self.complaints = {
            stem: table
            for table in lists["complaints"].values()
            for stem in reader.stem_set(table["words"])
        }

    def find(self, stems: Sequence[str]) -> list[Hit]:
        """One hit for each part: "pain in my hips and neck" gives "pain in my hips" and "neck"."""
        if self.complaints.keys().isdisjoint(stems) or self.regions.keys().isdisjoint(stems):
            return []
        hits = []
        for position, stem in enumerate(stems):
            if table := self.complaints.get(stem):
                for first, last, part in self._places(stems, position):
                    concept = table.get(self.regions[stems[part]], table["concept"])
                    if concept in self._concepts:
                        hits.append(Hit(first, last, "effect", concept))
        return hits

    def _places(self, stems: Sequence[str], complaint: int) -> Iterator[tuple[int, int, int]]:
        """The first and last word of each hit, and the word that names its region."""
        before = self._parts(stems, complaint, _LEFT)
        after = self._parts(stems, complaint, _RIGHT)
        if before and after and after[0][0] == complaint + 1:
            after = []  # a list without commas: "leg pain hip pain"
        if before or after:
            first = before[0][0] if before else complaint
            last = after[0][1] if after else complaint + 1
            yield first, last, (before or after)[0][1] - 1
            yield from ((first, last, last - 1) for first, last in before[1:] + after[1:])
        elif shared := self._shared_part(stems, complaint):
            yield complaint, complaint + 1, shared[1] - 1

    def _shared_part(self, stems: Sequence[str], complaint: int) -> tuple[int, int] | None:
        """The part of a neighbouring complaint: "muscle pain and weakness"."""
        for step in (_RIGHT, _LEFT):
            other = complaint + 2 * step
            if _at(stems, complaint + step) in _JOINERS and _at(stems, other) in self.complaints:
                parts = self._parts(stems, other, step)
                if parts and (step == _LEFT or parts[0][0] > other + 1):
                    return parts[0]
        return None

    def _parts(self, stems: Sequence[str], complaint: int, step: int) -> list[tuple[int, int]]:
        """The list of parts on one side of a complaint, nearest first."""
        parts: list[tuple[int, int]] = []
        position, links = complaint, self._links[step]
        while (part := self._next_part(stems, position, step, links)) is not None:
            position = part
            while _at(stems, position + step) in self.regions:
                position += step
            first, last = min(part, position), max(part, position) + 1
            if step == _RIGHT and _at(stems, last) in self.complaints:
                break  # that part has a complaint of its own
            while _at(stems, first - 1) in self._sides:
                first -= 1
            parts.append((first, last))
            position, links = (first if step == _LEFT else position), self._list_links
        return parts

    def _next_part(
        self, stems: Sequence[str], origin: int, step: int, links: frozenset[str]
    ) -> int | None:
        for position in range(origin + step, origin + step * (_LONGEST_LINK + 2), step):
            stem = _at(stems, position)
            if stem in self.regions:
                return position if stem != "back" or self._is_the_back(stems, position) else None
            if stem not in links:
                break
        return None

    def _is_the_back(self, stems: Sequence[str], position: int) -> bool:
        """As opposed to "the pain came back" or "the back of my leg"."""
        before, after = _at(stems, position - 1), _at(stems, position + 1)
        owned = before in self._links[_RIGHT] or before in _JOINERS or before in ("sor", "stif")
        return after != "of" and (owned or after in self.complaints or after in _JOINERS)


def _at(stems: Sequence[str], position: int) -> str:
    return stems[position] if 0 <= position < len(stems) else ""
