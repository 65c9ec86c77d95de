"""HTML and escaped characters to clean text. Quotes become lines with "> "."""

import html
import re
from collections.abc import Sequence
from html.entities import html5

from selectolax.lexbor import LexborHTMLParser, LexborNode

from neat.corpus.fields.quoting import quoted
from neat.corpus.log import CellError

MAX_TAGS = 20_000
_HTML_SHARE = 0.2  # of a column's cells

_STRUCTURE = re.compile(r"<br ?/?>|</(?:p|div|blockquote|li)>|<p>", re.IGNORECASE)
_OPENS_BLOCK = re.compile(r"<(?:p|div|blockquote)[ >]", re.IGNORECASE)
_CLOSES_BLOCK = re.compile(r"</(?:p|div|blockquote|ul|ol)>\s*$", re.IGNORECASE)
_INLINE = re.compile(r"</(?:a|b|i|u|em|strong|span|font|h\d|pre|code|table)>|<img ", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:amp;)?(?:[a-zA-Z]{2,8}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
# In "a<b and so on", a browser would take the rest of the post for a tag.
_LESS_THAN = re.compile(r"<(?=[a-zA-Z])(?![^<>=]*[>=])")
_QUOTE_BOX = re.compile(r'<(?:div|aside|blockquote) [^<>]*class="[^"<>]*[qQ]uote')
_QUOTE_CLASS = re.compile(
    r"(?:^|\s)(?:bbcode_|bb-?|forum-)?quote(?:content|main|box|text|d)?(?:\s|$)"
)

_PARAGRAPHS = {"p", "pre", "ul", "ol", "dl", "table", "hr", "h1", "h2", "h3", "h4", "h5", "h6"}
_LINES = {"div", "li", "tr", "dt", "dd", "aside", "section", "article", "details", "summary"}
# Code, link previews, picture captions and the "name said:" line above a quote.
_UNREAD = (
    "script, style, template, svg, aside.onebox, .lightbox-wrapper .meta, aside.quote > .title, "
    "blockquote cite, .ipsQuote_citation, .bbCodeBlock-title, .bbCodeBlock-expandLink, "
    ".bbcode_postedby, .quoteheader, .quotetitle"
)


def settle_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def looks_like_html(cells: Sequence[str]) -> bool:
    """A column is HTML when much of it has paragraph tags. One post that shows a tag is not."""
    tagged = sum(1 for cell in cells if "<" in cell and _STRUCTURE.search(cell))
    return tagged > 0 and tagged >= _HTML_SHARE * sum(map(bool, cells))


def is_all_html(text: str) -> bool:
    is_framed = _OPENS_BLOCK.match(text) and _CLOSES_BLOCK.search(text[-40:])
    return bool(is_framed or _QUOTE_BOX.search(text))


def shows_tags(text: str) -> bool:
    return "<" in text and bool(_STRUCTURE.search(text) or _INLINE.search(text))


def unescape(text: str) -> str:
    """Only whole entities: `html.unescape` alone would also change "&copy=1" in an address."""
    if "&" not in text:
        return text
    return _ENTITY.sub(_character, text)


def _character(entity: re.Match[str]) -> str:
    written = entity[0].replace("&amp;#", "&#")
    is_entity = written.startswith(("&#", "&amp;")) or written[1:] in html5
    return html.unescape(written) if is_entity else written


def html_to_text(markup: str) -> str:
    if not shows_tags(markup):
        return unescape(markup)
    if markup.count("<") > MAX_TAGS:
        raise CellError(f"the post has more than {MAX_TAGS:,} HTML tags")
    tree = LexborHTMLParser(_LESS_THAN.sub("&lt;", markup))
    for node in reversed(tree.css(_UNREAD)):
        node.decompose()
    writer = _Lines()
    # A stack, not recursion: broken pages nest deeper than Python may call.
    stack: list[tuple[LexborNode, bool]] = [(tree.body, False)] if tree.body else []
    while stack:
        node, leaving = stack.pop()
        if node.is_text_node:
            writer.write(node.text_content or "")
        elif node.is_element_node:
            writer.pass_tag(node, leaving)
            if not leaving:
                stack.append((node, True))
                stack += [(child, False) for child in node.iter(include_text=True)][::-1]
    return writer.text()


class _Lines:
    """Collects text the way a browser lays it out."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._words: list[str] = []
        self._quote_depth = 0
        self._preformatted = 0
        self._bullet = ""

    def write(self, text: str) -> None:
        first, *others = text.split("\n") if self._preformatted else [text]
        self._words.append(first)
        for line in others:
            self._end_line()
            self._words.append(line)

    def pass_tag(self, node: LexborNode, leaving: bool) -> None:
        tag, step = node.tag, -1 if leaving else 1
        is_quote = tag == "blockquote" or (
            tag in ("div", "td") and bool(_QUOTE_CLASS.search(node.attributes.get("class") or ""))
        )
        if tag in _PARAGRAPHS or is_quote:
            self._end_line()
            self._leave_blank_line()
            self._quote_depth += step * is_quote
            self._preformatted += step * (tag == "pre")
        elif tag in _LINES:
            self._end_line()
            self._bullet = "- " if tag == "li" and not leaving else ""
        elif tag == "br" and not leaving and not self._end_line():
            self._leave_blank_line()
        elif tag in ("td", "th"):
            self.write(" ")
        elif tag == "img" and not leaving and "emoji" in (node.attributes.get("class") or ""):
            self.write(node.attributes.get("alt") or "")

    def text(self) -> str:
        self._end_line()
        return "\n".join(self._lines).strip("\n")

    def _end_line(self) -> bool:
        line = "".join(self._words)
        line = line.rstrip() if self._preformatted else " ".join(line.split())
        self._words = []
        if line:
            self._lines.append(quoted(self._bullet + line, self._quote_depth))
            self._bullet = ""
        return bool(line)

    def _leave_blank_line(self) -> None:
        if self._lines and self._lines[-1]:
            self._lines.append("")
