"""What a member leaves in other people's posts: their name, and quotes of their words.

Both are masked, which keeps the text's length. In doubt, other people's reports stay as they are.
"""

import re
from collections.abc import Callable, Iterable

from neat.corpus.privacy.masking import MASK, stars

SHORTEST_QUOTE = 15  # characters; anybody could have written less
LONGEST_NAME = 3  # words

_QUOTED_LINE = re.compile(r"^(>[> ]*)(.+)$", re.MULTILINE)
_NAME_PART = re.compile(r"\w+(?:[.'-]\w+)*")
# Six characters or more that no dictionary has: with a digit, an underscore or an inner capital.
_HANDLE = re.compile(r"(?=.{6})\S*(?:[^\W\d]\d|\d[^\W\d]|\w_\w|[a-z][A-Z])\S*")


def quotable(text: str) -> str:
    """A post's own words, without the spacing, punctuation and case that quoting changes."""
    return " ".join(re.findall(r"[^\W_]+", _QUOTED_LINE.sub("", text).casefold()))


def hide_quotes(text: str, their_words: str) -> str:
    """A quoted line may leave parts out, so one sentence of theirs is enough."""

    def hide(line: re.Match[str]) -> str:
        parts = map(quotable, (line[2], *re.split(r"[.!?…]+", line[2])))
        theirs = any(len(part) >= SHORTEST_QUOTE and part in their_words for part in parts)
        return line[1] + MASK * len(line[2]) if theirs else line[0]

    return _QUOTED_LINE.sub(hide, text)


def hide_name(text: str, name: str, *, is_term: bool, in_their_thread: bool) -> str:
    """`is_term` says that the name is also a drug or a side effect."""
    written = re.escape(name)
    forms = [f"(?:@|u/)(?i:{written})"]
    # A bare "500" or "Insulin" is far more often a dose or a drug than a member.
    if len(name) > 2 and any(map(str.isalpha, name)) and not is_term:
        if _HANDLE.fullmatch(name):
            forms.append(f"(?i:{written})")
        elif in_their_thread:
            forms.append(written)
    return re.sub(rf"(?<!\w)(?:{'|'.join(forms)})(?!\w)", stars, text)


def name_among(texts: Iterable[str], is_theirs: Callable[[str], bool]) -> str | None:
    """The first run of words that `is_theirs` accepts: a name of which only the hash is kept."""
    for text in texts:
        words = _NAME_PART.findall(text.replace("'s ", " "))
        for length in range(1, LONGEST_NAME + 1):
            runs = (" ".join(words[start : start + length]) for start in range(len(words)))
            if name := next(filter(is_theirs, runs), None):
                return name
    return None
