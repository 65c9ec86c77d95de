"""What people type in a search box, as an FTS5 expression that cannot be a syntax error."""

import re
from typing import NamedTuple

from neat.errors import NeatError

MAX_TERMS = 50

_TERM = re.compile(r'(?P<without>-)?(?:["“”](?P<phrase>[^"“”]*)["“”]|(?P<word>\S+))')
_WORD = re.compile(r"[^\W_][\w\u0300-\u036f]*")


class _Query(NamedTuple):
    """Phrases in FTS5's notation. A post needs one of each group that is required."""

    required: list[list[str]]
    excluded: list[str]


def search_expression(query: str) -> str | None:
    """All terms must occur. Supports "a phrase", a or b, -without, NOT without and prefix*.

    Returns None when there is no word to look for, as in "???" or "-nausea".
    """
    required, excluded = _parse(query)
    if not required:
        return None
    wanted = " AND ".join(f"({' OR '.join(group)})" for group in required)
    return " NOT ".join([f"({wanted})", *excluded])


def search_words(query: str) -> list[str]:
    """The words that a matching post is likely to show, for highlighting."""
    phrases = (phrase for group in _parse(query).required for phrase in group)
    return [word for phrase in phrases for word in _WORD.findall(phrase)]


def search_hint(query: str) -> str | None:
    """Says how a query was understood, if it has a word that could be meant in two ways."""
    required, excluded = _parse(query)
    if not required:
        return "A search needs at least one word to look for." if query.strip() else None
    if any(phrase.lower() == '"not"' for group in required for phrase in group):
        return 'This looks for the word "not". To leave out a word, write NOT or - before it.'
    if not excluded and all(len(group) == 1 for group in required):
        return None
    groups = (("either " if len(group) > 1 else "") + " or ".join(group) for group in required)
    without = f", but without {' or '.join(excluded)}" if excluded else ""
    return f"Posts with {', and '.join(groups)}{without}."


def _parse(query: str) -> _Query:
    terms = list(_TERM.finditer(query))
    if len(terms) > MAX_TERMS:
        raise NeatError(f"The search has {len(terms)} terms, and the limit is {MAX_TERMS}.")
    found, operator, excluding = _Query([], []), None, False
    for term in terms:
        # A lower-case "not" stays a word: people search for "not sleeping".
        if term[0] == "NOT" or (term[0].upper() in ("OR", "AND") and any(found)):
            operator = term[0].upper()
        elif phrase := _phrase(term):
            # "NOT a or b" leaves out both.
            excluding = operator == "NOT" or (excluding and operator == "OR")
            if term["without"] or excluding:
                found.excluded.append(phrase)
            elif operator == "OR" and found.required:
                found.required[-1].append(phrase)
            else:
                found.required.append([phrase])
            operator = None
    return found


def _phrase(term: re.Match[str]) -> str | None:
    words = _WORD.findall(term["word"] or term["phrase"])
    prefix = "*" if term[0].endswith("*") else ""
    return f'"{" ".join(words)}"{prefix}' if words else None
