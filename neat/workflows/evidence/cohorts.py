"""From the names that a user types to a cohort. A near miss is suggested, never assumed."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from db import evidence as queries
from neat.errors import NeatError
from neat.evidence.cohort import Cohort
from neat.evidence.statements import Kind, brand_in, brands_of
from neat.text.vocabulary import word_key, words_of
from neat.workflows.evidence.tally import Tally
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.posts import source_names
from neat.workflows.project import Project

_MOST_NAMED = 12


def find_drug(project: Project, name: str) -> str:
    """The own name of a drug or a class, given by any of its names."""
    vocabulary = project_vocabulary(project)
    if drug := vocabulary.resolve_drug(name):
        return drug
    outside = {word_key(t.drug): t.drug for t in Tally(project).topics(Kind.DISCUSSES)}
    if word_key(name) in outside:  # from the drugs column, or marked by hand
        return outside[word_key(name)]
    named = vocabulary.drugs_named_by(name)  # such as "Lovenox syringe"
    if len(named) == 1 and (named[0] in vocabulary.drugs or named[0] in outside.values()):
        return named[0]
    known = [w.lower() for drug in vocabulary.drugs.values() for w in (drug.name, *words_of(drug))]
    near = difflib.get_close_matches(name.lower()[:100], {*known, *outside.values()}, cutoff=0.75)
    hint = f"Did you mean {' or '.join(near)}?" if near else "Check the spelling."
    raise NeatError(
        f"NEAT knows no drug called {name[:100]!r}. {hint} A new drug or brand can be added on the "
        "Vocabulary screen, or with `neat vocabulary map`."
    )


def brand_named(project: Project, name: str) -> str | None:
    """The brand that this name is, or None for a generic name or a class."""
    vocabulary, drug = project_vocabulary(project), find_drug(project, name)
    if find_cohort(project, drug).is_class:
        return None
    return brand_in(name, drug, vocabulary)


def find_cohort(project: Project, name: str, **filters: Any) -> Cohort:
    """A drug or a class, narrowed by the filters of `narrowed`.

    A brand as `name` stands for the whole drug.
    """
    drug = find_drug(project, name)
    whole = Cohort(drug, (drug, *project_vocabulary(project).drugs_in_class(drug)))
    return narrowed(project, whole, **filters)


def narrowed(
    project: Project,
    whole: Cohort,
    *,
    brand: str | None = None,
    source: str | None = None,
    board: str | None = None,
    condition: str | None = None,
    since: date | None = None,
    until: date | None = None,
) -> Cohort:
    """The cohort with these filters, whose names may differ from the forum's in case."""
    vocabulary, drug = project_vocabulary(project), whole.name
    if since and until and since > until:
        raise NeatError(f"The first day, {since}, is after the last, {until}. Swap them.")
    if brand is not None:
        brands = [each for member in whole.drugs for each in brands_of(member, vocabulary)]
        brand = _one_of(brands, brand, f"brand of {drug}")
    if source is not None:
        source = _one_of(source_names(project).values(), source, "source")
    places = {}
    for column, wanted in (("board", board), ("condition", condition)):
        if wanted is not None:
            known = cohort_choices(project, whole, column)
            places[column] = _one_of(known, wanted, f"{column} with posts about {drug}")
    return replace(whole, brand=brand, source=source, since=since, until=until, **places)  # type: ignore[arg-type]


def as_cohort(project: Project, drug: str | Cohort) -> Cohort:
    return drug if isinstance(drug, Cohort) else find_cohort(project, drug)


def compared_cohorts(
    project: Project,
    first: str | Cohort,
    second: str | Cohort,
    filters: Mapping[str, Any] | None = None,
    other_filters: Mapping[str, Any] | None = None,
) -> tuple[Cohort, Cohort]:
    """The two sides of a comparison. The filters are for sides that are given by name.

    Without filters of its own, the second has the first's, apart from the brand. Two brands of one
    drug stand for those brands; otherwise a brand stands for its drug.
    """
    own, others = (
        {k: v for k, v in (each or {}).items() if v} for each in (filters, other_filters)
    )
    if others.keys() <= {"brand"}:
        others = own | {"brand": others.get("brand")}
    one, other = (
        side if isinstance(side, Cohort) else find_cohort(project, side, **chosen)
        for side, chosen in ((first, own), (second, others))
    )
    if one.name == other.name and isinstance(first, str) and isinstance(second, str):
        brands = (
            one.brand or brand_named(project, first),
            other.brand or brand_named(project, second),
        )
        if all(brands) or one != other:
            one, other = replace(one, brand=brands[0]), replace(other, brand=brands[1])
    if one == other:
        raise NeatError(f"The two sides are both {one.label}. Choose another drug or a filter.")
    return one, other


def cohort_choices(project: Project, cohort: Cohort, column: str) -> list[str]:
    """The drug's brands, sources, boards or conditions in this forum, the commonest first."""
    tally = Tally(project, Cohort(cohort.name, cohort.drugs))
    if column == "brand":
        members = tally.by_value(Kind.BRAND)
    elif column == "source":
        return sorted(source_names(project).values())
    else:
        members = tally.about(Kind.DISCUSSES, queries.members_by, column)
    return sorted(filter(None, members), key=lambda name: (-members[name], name))


def _one_of(names: Iterable[str], wanted: str, what: str) -> str:
    known = list(names)
    if wanted in known:
        return wanted
    if alike := [name for name in known if name.casefold() == wanted.strip().casefold()]:
        return alike[0]
    near = difflib.get_close_matches(wanted[:100], known, _MOST_NAMED, cutoff=0)
    hint = f"There are: {', '.join(near)}" if known else "There is none"
    more = f" and {len(known) - len(near):,} more" if len(known) > len(near) else ""
    raise NeatError(f"{wanted[:100]!r} is not a {what}. {hint}{more}.")
