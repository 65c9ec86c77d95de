"""Cuts a post into windows of tokens, each led by a short account of the post's context."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from neat.text.encoders.files import TOKENIZER_FILE
from neat.text.lexicon.names import Lexicon, Name
from neat.text.mention_record import PostInContext
from neat.text.quotes import blank_quotes, own_words
from neat.text.reader.context import board_words
from neat.text.reader.layout import Hint
from neat.text.sentences import sentence_ends, sentence_spans

POST_TOKENS = 200
MOST_CONTEXT_TOKENS = 120
MOST_LISTED_DRUGS = 5
BARE_LIST = 0.3  # the share of a sentence that the names of effects fill, if it only lists them
_NOISE = re.compile(r"https?://\S+|(?<=[^\w\s]{2})[^\w\s]+|\*")
_OPEN_LINE_END = re.compile(r"(?<=[^\W_])\n")
_SIDE_EFFECT = re.compile(r"side.?[ae]ffect", re.IGNORECASE)


@dataclass(frozen=True)
class Window:
    """Offsets count code points of the post. Those of the context before it are negative."""

    ids: np.ndarray
    hints: np.ndarray  # tokens x hints
    starts: np.ndarray
    ends: np.ndarray
    first: int  # the post's first token
    names: list[Name]
    context: str
    text: str

    def words(self, start: int, end: int) -> str:
        return (self.context if start < 0 else self.text)[start:end]

    def tokens(self, start: int, end: int) -> range:
        """Those that share a code point with this stretch. The two end marks never do."""
        first = int(np.searchsorted(self.ends[1:-1], start, side="right"))
        return range(first + 1, int(np.searchsorted(self.starts[1:-1], end)) + 1)


class Windower:
    def __init__(self, encoder_folder: Path, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.tokenizer = Tokenizer.from_file(str(encoder_folder / TOKENIZER_FILE))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self._opens, self._closes = self.tokenizer.encode("").ids
        self._gist = lru_cache(4096)(self._find_gist)
        self._context_names = lru_cache(4096)(lexicon.names)

    def windows(self, post: PostInContext) -> list[Window]:
        """None for a post without words of its own."""
        text = blank_quotes(post.text)
        names = self.lexicon.names(text)
        ids, offsets = self._encode(text)
        name_starts = np.array([name.start for name in names])
        drugs = [name.concept for name in names if name.kind == "drug"]
        drug_starts = np.array([name.start for name in names if name.kind == "drug"])
        windows = []
        for first, last in _cuts(text, offsets):
            start, end = offsets[first, 0], offsets[last - 1, 1]
            inside = names[slice(*np.searchsorted(name_starts, [start, end]))]
            before, after = np.searchsorted(drug_starts, [start, end])
            elsewhere = [*drugs[max(before - 20, 0) : before][::-1], *drugs[after : after + 2]]
            parts = self._context(post, text, start if first else 0)
            if not first and self._opens_with_complaints(post, text, names):
                parts[Hint.PARENT] = "Side effects:"
            body = ids[first:last], offsets[first:last], inside
            windows.append(self._window(post, parts, elsewhere, *body))
        return windows

    def _encode(self, text: str) -> tuple[np.ndarray, np.ndarray]:
        plain = _NOISE.sub(lambda noise: " " * len(noise[0]), text.replace("’", "'"))
        # The tokenizer drops line breaks, which would run the items of a list together.
        plain = _OPEN_LINE_END.sub(".", plain)
        encoding = self.tokenizer.encode(plain, add_special_tokens=False)
        return np.array(encoding.ids, np.int64), np.array(encoding.offsets, int).reshape(-1, 2)

    def _context(self, post: PostInContext, text: str, start: int) -> dict[Hint, str]:
        """A later window of a long post sees the post's gist and the words just before it."""
        opening = post.opening or (text if start else "")
        just_before = " ".join(text[max(start - 120, 0) : start].split()[-14:])
        return {
            Hint.BOARD: _few_words(f"{board_words(post.board)} {post.condition}", 12),
            Hint.OPENING: self._gist(opening[:2000], 10, 20),
            Hint.PARENT: just_before or self._gist(post.parent[:2000], 0, 16),
        }

    def _opens_with_complaints(self, post: PostInContext, text: str, names: list[Name]) -> bool:
        """A review that begins "Leg cramps, fatigue." answers a question that its site asked."""
        if not post.tagged_drugs or post.opening:
            return False
        end = sentence_ends(text)[0]
        effects = [name for name in names if name.kind == "effect" and name.end <= end]
        treated = {name.concept for name in self._context_names(post.condition)}
        return (
            sum(name.end - name.start for name in effects) > BARE_LIST * end
            and len(text[: effects[0].start].split()) <= 1
            and treated.isdisjoint(name.concept for name in effects)
        )

    def _find_gist(self, text: str, from_start: int, from_best: int) -> str:
        """A post's first words, and those of its sentence that names most drugs and effects."""
        text = own_words(text)
        sentences = [text[start:end] for start, end in sentence_spans(text)]
        if not sentences:
            return ""

        def weight(sentence: str) -> int:
            kinds = {name.kind for name in self.lexicon.names(sentence)}
            return len(kinds) + bool(_SIDE_EFFECT.search(sentence))

        best = max(range(len(sentences)), key=lambda number: weight(sentences[number]))
        if not best:
            return _few_words(text, (from_start + from_best) * 3 // 4)
        return f"{_few_words(sentences[0], from_start)} {_few_words(sentences[best], from_best)}"

    def _window(
        self,
        post: PostInContext,
        parts: dict[Hint, str],
        elsewhere: Sequence[str],
        ids: np.ndarray,
        offsets: np.ndarray,
        names: list[Name],
    ) -> Window:
        drugs = [*post.tagged_drugs, *elsewhere, *post.own_drugs, *post.thread_drugs]
        context, roles, led_by = self._lead(parts, drugs, names)
        lead_ids, lead = (each[-MOST_CONTEXT_TOKENS:] for each in self._encode(context))
        ids = np.concatenate([[self._opens], lead_ids, ids, [self._closes]])
        starts, ends = np.concatenate([[(0, 0)], lead - len(context), offsets, [(0, 0)]]).T
        hints = np.zeros((len(ids), len(Hint)), dtype=bool)
        window = Window(ids, hints, starts, ends, len(lead_ids) + 1, [], context, post.text)
        window.names.extend(name for name in led_by + names if window.tokens(name.start, name.end))
        for start, end, role in roles:
            hints[window.tokens(start, end), role] = True
        hints[window.first :, Hint.REPLY] = bool(post.opening)
        hints[window.first :, Hint.BY_OPENER] = post.by_opener
        self._hint_at_names(window, post)
        return window

    def _lead(
        self, parts: dict[Hint, str], drugs: Iterable[str], in_post: list[Name]
    ) -> tuple[str, list[tuple[int, int, Hint]], list[Name]]:
        """The context as one text, the stretch that each role has in it, and its names."""
        context, roles, names = "", [], list[Name]()

        def add(role: Hint, words: str, found: Iterable[Name]) -> None:
            nonlocal context
            at = len(context)
            names.extend(Name(at + start, at + end, *meaning) for start, end, *meaning in found)
            context += f"{words} | "
            roles.append((at, len(context) - 1, role))

        for role, words in parts.items():
            if words.strip():
                add(role, words, self._context_names(words))
        visible = {name.concept for name in names + in_post if name.kind == "drug"}
        unseen = [drug for drug in dict.fromkeys(drugs) if drug not in visible]
        for drug in unseen[:MOST_LISTED_DRUGS]:
            add(Hint.DRUG_LIST, drug[:40], [Name(0, len(drug[:40]), "drug", drug)])
        size = len(context)
        return (
            context,
            [(start - size, end - size, role) for start, end, role in roles],
            [Name(start - size, end - size, kind, concept) for start, end, kind, concept in names],
        )

    def _hint_at_names(self, window: Window, post: PostInContext) -> None:
        known = self.lexicon.vocabulary.drugs
        drugs = {name.concept for name in window.names if name.kind == "drug"}
        treated = {illness for drug in drugs & known.keys() for illness in known[drug].treats}
        for start, end, kind, concept in window.names:
            facts = {
                Hint.DRUG: kind == "drug",
                Hint.EFFECT: kind == "effect",
                Hint.TREATED: concept in treated,
                Hint.TAGGED: concept in post.tagged_drugs,
                Hint.OWN: concept in post.own_drugs,
                Hint.THREAD: concept in post.thread_drugs[:1],
            }
            tokens = window.tokens(start, end)
            window.hints[tokens.start : tokens.stop, list(facts)] = list(facts.values())


def _few_words(text: str, count: int) -> str:
    return " ".join(text[: 9 * count].split()[:count])


def _cuts(text: str, offsets: np.ndarray) -> Iterator[tuple[int, int]]:
    """Stretches of tokens of about equal length, which end with a sentence where one is near."""
    count, first = len(offsets), 0
    ends = np.searchsorted(offsets[:, 0], sentence_ends(text) if count > POST_TOKENS else [])
    while count - first > POST_TOKENS:
        even = first + (count - first) // -(-(count - first) // (POST_TOKENS - 20))
        near = ends[slice(*np.searchsorted(ends, [even - 40, even + 21]))]
        last = int(near[np.abs(near - even).argmin()]) if len(near) else even
        yield first, last
        first = last
    if count:
        yield first, count
