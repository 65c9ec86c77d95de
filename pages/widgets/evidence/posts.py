"""A drawer with the posts behind one number. The URL says which."""

from dataclasses import replace

import numpy as np
import streamlit as st

from neat.errors import NeatError
from neat.evidence.cohort import Cohort
from neat.evidence.wording import OUTCOME_TITLES, capital, counted
from neat.workflows.drug_evidence import reports_over_time
from neat.workflows.drug_posts import Backing, Kind, posts_behind, read_backing, within
from neat.workflows.evidence.predictions import predicted_posts
from neat.workflows.project import Project
from pages.widgets.evidence.cohorts import sides_in_url
from pages.widgets.links import link
from pages.widgets.pager import page_count, page_in_url, show_pager
from pages.widgets.search.filter_bar import set_in_url
from pages.widgets.search.hit_list import show_hits
from pages.widgets.session import current_project
from pages.widgets.text import literal

PAGE_SIZE = 10
# `posts` is one of TITLES. `side` is 1 or 2 in a comparison, and `part` a brand or a class's drug.
PARAMETERS = ("posts", "effect", "value", "period", "side", "part")
LIKELY, PREDICTED = "likely", "predicted"
TITLES = {
    Kind.DISCUSSES: "Posts about {drug}",
    Kind.TAKES: "Takers of {drug}",
    Kind.REPORTS_ANY: "Any side effect on {drug}",
    Kind.STOPPED: "Stopped {drug} because of a side effect",
    Kind.SERIOUS_ANY: "Serious outcomes on {drug}",
    Kind.DOSE: "{drug} at {value}",
    Kind.OUTCOME: "{drug} for the illness: {value}",
    Kind.REPORTS: "{effect} on {drug}",
    Kind.CLEAR: "{effect} on {drug}, clear",
    LIKELY: "{effect} on {drug}, likely",
    Kind.POSSIBLE: "{effect} on {drug}, possible but not counted",
    Kind.CONFIRMED: "{effect} on {drug}, confirmed",
    Kind.PASSED: "{effect} on {drug} that passed",
    Kind.SERIOUS: "{effect} on {drug}, serious",
    Kind.STOPPED_FOR: "Stopped {drug}, with {effect}",
    Kind.ONSET: "{effect} on {drug}, onset: {value}",
    Kind.AT_DOSE: "{effect} on {drug} at {value}",
    Kind.UNCLEAR: "{effect} in posts about {drug}, put down to no one drug",
    Kind.SOMEBODY_ELSE: "{effect} on {drug}, in somebody else",
    Kind.WITHDRAWAL: "{effect} on stopping {drug}",
    Kind.COPING: "{value}, for {effect}",
    Kind.USED: "{value}, used for {effect}",
    Kind.HELPED: "{value}, for {effect}: helped",
    Kind.NOT_HELPED: "{value}, for {effect}: did not help",
    PREDICTED: "Threads on {drug} for which NEAT predicts {effect}",
}
_COPING = (Kind.COPING, Kind.USED, Kind.HELPED, Kind.NOT_HELPED)


def close_posts() -> None:
    set_in_url(**dict.fromkeys(PARAMETERS))


def show_posts_in_url(project: Project, cohort: Cohort) -> None:
    kind, effect, value, period_name, side, part = map(st.query_params.get, PARAMETERS)
    if kind not in TITLES:
        return
    try:
        cohort = _part_of(sides_in_url(project)[side == "2"] if side else cohort, part)
    except NeatError:  # an address from before the drug or the filters were changed
        return
    backing = _backing(project, cohort, kind, effect, value)
    unnamed = "a side effect" if kind in _COPING else value if kind == Kind.REPORTS else None
    title = TITLES[kind].format(
        drug=cohort.label,
        effect=effect or unnamed or "any side effect",
        value=OUTCOME_TITLES.get(value or "", "").lower() or value or "any",
    )
    for period in reports_over_time(project, cohort) if period_name else ():
        if period.name == period_name:
            title, backing = f"{title}, {period.name}", within(project, backing, period)
    drawer = st.dialog(literal(capital(title)), position="right", width=640, on_dismiss=close_posts)
    drawer(_drawer)(backing, cohort, effect)


def _part_of(cohort: Cohort, part: str | None) -> Cohort:
    if part is None:
        return cohort
    if cohort.is_class:
        return replace(cohort, name=part, drugs=(part,))
    return replace(cohort, brand=part)


def _backing(
    project: Project, cohort: Cohort, kind: str, effect: str | None, value: str | None
) -> Backing:
    if kind == PREDICTED:
        about = posts_behind(project, cohort, Kind.DISCUSSES)
        return about.only(np.isin(about.post_ids, predicted_posts(project, cohort, effect or "")))
    if kind == LIKELY:
        reports, clear = (
            posts_behind(project, cohort, k, effect) for k in (Kind.REPORTS, Kind.CLEAR)
        )
        return reports.without_members_of(clear)
    return posts_behind(
        project, cohort, Kind(kind), effect or ("" if kind in _COPING else None), value
    )


def _drawer(backing: Backing, cohort: Cohort, effect: str | None) -> None:
    if st.query_params.get("posts") in (Kind.UNCLEAR, Kind.POSSIBLE):
        st.caption("To count one, open its thread, mark the effect and link it to the drug.")
    show_backing(backing)
    if effect and not cohort.is_class:
        label = literal(f"Every post with both {cohort.name} and {effect}, counted or not")
        link("threads", label, icon=":material/search:", drug=cohort.name, effect=effect)


def show_backing(backing: Backing) -> None:
    project, total = current_project(), len(backing.post_ids)
    if not total:
        st.info("There are no such posts.")
        return
    order = "Credible members come first, and a title opens its thread."
    st.caption(f"{counted(total, 'post')} by {counted(backing.members, 'member')}. {order}")
    pages = page_count(total, PAGE_SIZE)
    page = min(page_in_url(), pages)
    offset = (page - 1) * PAGE_SIZE
    show_hits(project, read_backing(project, backing, offset=offset, limit=PAGE_SIZE))
    show_pager(page, pages)
