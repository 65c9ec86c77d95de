"""Every usual way of quoting somebody, rewritten as lines that start with "> ".

The analysis leaves such lines out of the writer's own report. The line that says who is quoted
goes, since it holds a member's name.
"""

import re

_MAX_DEPTH = 8
_TAG = re.compile(
    r"\[(/?)quote([= ][^\]\n]{0,300})?\]|<(/?)blockquote(?: [^<>]{0,300})?>", re.IGNORECASE
)
_NAME = r"(?!(?:I|he|she|they|we|it|and|but|doctor|doc|dr|gp)\b)[^\s>\"“:]{2,40}"
_SAID = r"(?:wrote|said|writes)"
_ATTRIBUTION = re.compile(
    rf"""^[ \t]*(?:
        (?:Quote:?\s*)?Originally\ (?:Posted|written)\ by:?(?:\ \S+){{1,3}}(?:\ View\ Post)?[ \t]*\n
      | (?:Quote:?\s*)?Originally\ (?:Posted|written)\ by:?\ \S+
      | Quote(?:\ from:?\ [^\n]{{1,100}}|:)[ \t]*\n | Quote:
      | On\ [^\n]{{0,60}}\d[^\n]{{0,60}}\ {_SAID}:
      | {_NAME}\ {_SAID}: | [^\s>]+(?:\ \S+){{1,2}}\ wrote:(?=\s*\n)(?<!I\ wrote:)
    )(?:[ \t]*↑[^\n]*)?\s*""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_SIGNS = ("wrote:", "said:", "writes:", "Quote", "QUOTE")
_EXPAND = re.compile(r"\s*Click to expand(?:\.\.\.|…)?")
_IN_MARKS = re.compile(r'["“][^"“”]+["”]')
_SENTENCE_END = re.compile(r"(?<=[.!?])\s")
# A whole line in quotation marks, or a whole sentence that opens a line.
_MARKED_LINE = re.compile(
    r'^[ \t*_]*["“]((?:[^\s"“”]+ ){3}[^\n"“”]*?)'
    r'(?:["”][*_.]*[ \t]*$|(?<=[.!?…])["”][*_]* +(?=[A-Z]))',
    re.MULTILINE,
)
# Possessive, or the time to fail would multiply with every line.
_FILLED_LINE = r"[^\S\n]*+\S.*+\n"
_LAZY = re.compile(
    rf"^>{_FILLED_LINE}((?:(?!>){_FILLED_LINE})++)(?=[^\S\n]*+\n\s*+[^>\s])", re.MULTILINE
)


def mark_quotes(text: str) -> str:
    if ">" in text:
        text = _LAZY.sub(_continued, text)
    if "[" in text or "<" in text:
        text = _from_tags(text)
    if "riginally" in text or (":" in text and any(sign in text for sign in _SIGNS)):
        text = _from_attributions(text)
    if '"' in text or "“" in text:
        text = _from_quotation_marks(text)
    return text


def quoted(text: str, depth: int = 1) -> str:
    marks = "> " * min(depth, _MAX_DEPTH)
    return "\n".join((marks + line).rstrip() for line in text.split("\n"))


def _continued(match: re.Match[str]) -> str:
    """In Markdown a quote runs to the blank line, after which the reply starts."""
    return match[0].removesuffix(match[1]) + quoted(match[1].rstrip("\n")) + "\n"


def _from_tags(text: str) -> str:
    """[quote]...[/quote], as phpBB, vBulletin and Discourse store it."""
    steps: dict[re.Match[str], int] = {}
    opened: list[re.Match[str]] = []
    for tag in _TAG.finditer(text):
        if not (tag[1] or tag[3]):
            opened.append(tag)
        elif opened:
            steps |= {opened.pop(): 1, tag: -1}
    # A tag that names somebody and is never closed quotes the paragraph that follows.
    steps |= {tag: 0 for tag in opened if tag[2] and tag[2].startswith("=")}
    if not steps:
        return text
    tags = sorted(steps, key=re.Match.start)
    pieces, depth = [text[: tags[0].start()].strip()], 0
    for tag, end in zip(tags, [*map(re.Match.start, tags[1:]), len(text)], strict=True):
        depth += steps[tag]
        piece = text[tag.end() : end].strip()
        if not steps[tag]:
            first, _, piece = piece.partition("\n\n")
            pieces.append(first and quoted(first, depth + 1))
        pieces.append(piece and quoted(piece, depth))
    return "\n\n".join(filter(None, pieces))


def _from_attributions(text: str) -> str:
    """Scraped pages keep "Originally Posted by ann" or "ann wrote:", but not the quote's box."""
    before, *parts = _ATTRIBUTION.split(text)
    if not all(parts[-1:]):
        return text
    pieces = [before.strip()] if parts else [before]
    for part in filter(None, parts):
        end = 0 if part.startswith(">") else _end_of_quote(part)
        pieces += [part[:end] and quoted(part[:end].strip()), _EXPAND.sub("", part[end:]).strip()]
    return "\n\n".join(filter(None, pieces))


def _end_of_quote(text: str) -> int:
    """Where nothing shows the end, only the first line or sentence is surely the other's."""
    if expand := _EXPAND.search(text):
        return expand.start()
    if marks := _IN_MARKS.match(text):
        return marks.end()
    body = text.rstrip()
    sentence = _SENTENCE_END.search(body)
    ends = (body.find("\n\n"), body.find("\n"), sentence.start() if sentence else len(body))
    return next(end for end in ends if end > 0) if body else 0


def _from_quotation_marks(text: str) -> str:
    """Some sites wrap each whole post in quotation marks, which quotes nobody."""
    bare = text.strip()
    if bare[0] in '"“' and bare[-1] in '"”':
        return text
    return _MARKED_LINE.sub(lambda m: quoted(m[1]) + ("\n" if m[0][-1] == " " else ""), text)
