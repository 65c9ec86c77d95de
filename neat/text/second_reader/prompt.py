"""What a language model is asked about a post, and what is kept of its answer."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from neat.text.lexicon.names import Lexicon
from neat.text.mention_record import UNSPECIFIC, PostInContext, Status
from neat.text.reader.context import board_words
from neat.text.second_reader.findings import (
    Finding,
    Findings,
    QuoteFinder,
    Taken,
    places_of,
    strategy_names,
)

CONTEXT_CHARACTERS = 1500  # of the opening post and of the parent; the post itself goes whole
_LONGEST_NAME = 60


class _Part(BaseModel):
    """Servers hold a model to a schema only if it requires every field and allows no other."""

    model_config = ConfigDict(extra="forbid")


class Takes(_Part):
    drug: str
    dose: str | None
    stopped: bool
    outcome: Literal["not_said", "helped", "no_effect", "worse"]


class Report(_Part):
    quote: str
    effect: str
    drugs: list[str]
    somebody_else: bool
    withdrawal: bool
    onset: str | None
    passed: bool
    serious: bool


class Coping(_Part):
    quote: str
    strategy: str | None
    effect: str | None
    outcome: Literal["not_said", "helped", "not_helped", "advised"]


class Extraction(_Part):
    takes: list[Takes]
    reports: list[Report]
    coping: list[Coping]


@cache
def instructions() -> str:
    text = Path(__file__).with_name("instructions.md").read_text(encoding="utf-8")
    return text + "; ".join(strategy_names())


@cache
def response_format() -> dict[str, Any]:
    schema = {"name": "post_record", "strict": True, "schema": Extraction.model_json_schema()}
    return {"type": "json_schema", "json_schema": schema}


@cache
def prompt_version() -> str:
    """Changes with the instructions, the schema and the way a post is shown."""
    asked = messages(PostInContext("", "b", "c", "o", "p", True, ("t",), ("w",), ("d",)))
    parts = asked, response_format(), CONTEXT_CHARACTERS
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:8]


def messages(post: PostInContext) -> list[dict[str, str]]:
    """One post a request, as a JSON string, so that its text can reach no other post's record."""
    context = {
        "board": post.board,
        "condition": post.condition,
        "opening_post": post.opening[:CONTEXT_CHARACTERS],
        "replies_to": post.parent[:CONTEXT_CHARACTERS],
        "written_by_the_opener": bool(post.opening) and post.by_opener,
        "drugs_of_this_page": post.tagged_drugs,
        "drugs_this_writer_named_earlier": post.own_drugs,
        "drugs_named_in_the_thread": post.thread_drugs,
    }
    shown = {name: value for name, value in context.items() if value} | {"post": post.text}
    return [
        {"role": "system", "content": instructions()},
        {"role": "user", "content": json.dumps(shown, ensure_ascii=False)},
    ]


def parse(content: str) -> Extraction:
    """Raises a ValueError. A server that ignores the schema may leave a code fence around it."""
    return Extraction.model_validate_json(content[content.find("{") : content.rfind("}") + 1])


def findings_of(
    record: Extraction, shown: PostInContext, text: str, lexicon: Lexicon
) -> tuple[Findings, int]:
    """What the post bears out, and how many quotes and drugs it does not.

    `text` is the post's own, which differs from the one `shown` only where that is masked.
    """
    checked = _Checked(shown, lexicon)
    found = []
    for report in record.reports:
        drugs = [drug for drug in report.drugs if checked.has_drug(drug)]
        if place := checked.quotes.place(report.quote, ("effect", *drugs)):
            status = Status.WITHDRAWAL if report.withdrawal else Status.EXPERIENCED
            onset = checked.quotes.words(report.onset)
            found += [
                Finding(
                    place[0],
                    text[slice(*place)],
                    "effect",
                    checked.effect(report.effect),
                    status.value,
                    drug,
                    whose="other" if report.somebody_else else "writer",
                    onset=onset,
                    passed=report.passed,
                    serious=report.serious,
                )
                for drug in drugs or (None,)
            ]
    for coping in record.coping:
        if place := checked.quotes.place(coping.quote, ("coping", coping.effect)):
            status = Status.HYPOTHETICAL if coping.outcome == "advised" else Status.EXPERIENCED
            found.append(
                Finding(
                    place[0],
                    text[slice(*place)],
                    "coping",
                    coping.strategy if coping.strategy in strategy_names() else None,
                    status.value,
                    effect=checked.effect(coping.effect),
                    outcome=coping.outcome if coping.outcome.endswith("helped") else None,
                )
            )
    taken = [
        Taken(
            takes.drug,
            takes.stopped,
            checked.quotes.words(takes.dose),
            None if takes.outcome == "not_said" else takes.outcome,
        )
        for takes in record.takes
        if checked.has_drug(takes.drug)
    ]
    return Findings(found, taken), checked.quotes.dropped


class _Checked:
    """Nothing that a model writes is kept unless the post, its context or the vocabulary has it."""

    def __init__(self, post: PostInContext, lexicon: Lexicon) -> None:
        self._lexicon, self.quotes = lexicon, QuoteFinder(post.text)
        listed = *post.tagged_drugs, *post.own_drugs, *post.thread_drugs
        parts = post.text, board_words(post.board), post.opening, post.parent, *listed
        self._all_shown = "\n".join(parts)

    def has_drug(self, name: str) -> bool:
        """The post or its context must name it, in these words or by another of its names."""
        if name.strip() in ("", "?"):
            return False
        if len(name) <= _LONGEST_NAME and places_of(name, self._all_shown):
            return True
        known = self._lexicon.vocabulary.resolve_drug(name)
        if known and any(each.concept == known for each in self._lexicon.names(self._all_shown)):
            return True
        self.quotes.dropped += 1
        return False

    def effect(self, name: str | None) -> str | None:
        if not name or name.casefold() == "unspecific":
            return UNSPECIFIC if name else None
        known = self._lexicon.vocabulary.resolve_effect(name)
        return known or self._lexicon.concept_in("effect", name[:_LONGEST_NAME])
