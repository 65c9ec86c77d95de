"""A drawer with the posts behind one number. The URL says which."""

import math

import numpy as np
import streamlit as st

from neat.workflows import drug_posts
from neat.workflows.drug_evidence import find_cohort, reports_over_time
from neat.workflows.drug_posts import Backing, Kind, posts_behind
from neat.workflows.evidence.predictions import predicted_posts
from neat.workflows.project import Project
from pages.widgets.links import link
from pages.widgets.search.filter_bar import set_in_url
from pages.widgets.search.hit_list import show_hits
from pages.widgets.session import current_project
from pages.widgets.text import counted, literal

PAGE_SIZE = 10
PARAMETERS = ("posts", "of", "effect", "strategy", "outcome", "period")
_OUTCOMES = {"helped": ", helped", "not_helped": ", did not help"}


def close_posts() -> None:
    set_in_url(**dict.fromkeys(PARAMETERS))


def show_posts_in_url(project: Project, drug: str) -> None:
    if "posts" not in st.query_params:
        return
    drug = st.query_params.get("of", drug)
    title, backing = _backing(project, drug)
    periods = reports_over_time(project, drug) if "period" in st.query_params else []
    for period in periods:
        if period.name == st.query_params["period"]:
            title, backing = f"{title}, {period.name}", drug_posts.within(project, backing, period)
    drawer = st.dialog(literal(title), position="right", width=640, on_dismiss=close_posts)
    drawer(_drawer)(backing, drug, st.query_params.get("effect"))


def _drawer(backing: Backing, drug: str, effect: str | None) -> None:
    if st.query_params.get("posts") == "unclear":
        st.caption("If a writer does blame the drug, link the effect to it in the thread.")
    show_backing(backing)
    if effect:
        label = literal(f"Every post with both {drug} and {effect}, counted or not")
        link("threads", label, icon=":material/search:", drug=drug, effect=effect)


def _backing(project: Project, drug: str) -> tuple[str, Backing]:
    kind, _, effect, strategy, outcome, _ = map(st.query_params.get, PARAMETERS)
    if kind == "discussing":
        return f"Posts about {drug}", posts_behind(project, drug, Kind.DISCUSSES)
    if kind == "coping" and strategy:
        title = f"{strategy.capitalize()}{f' for {effect}' if effect else ''}"
        backing = posts_behind(project, drug, Kind(outcome or "coping"), effect or "", strategy)
        return title + _OUTCOMES.get(outcome or "", ""), backing
    if kind == "predicted" and effect:
        title = f"Threads on {drug} for which NEAT predicts {effect}"
        about = posts_behind(project, drug, Kind.DISCUSSES)
        wanted = predicted_posts(project, find_cohort(project, drug), effect)
        return title, about.only(np.isin(about.post_ids, wanted))
    if kind == "unclear" and effect:
        title = f"{effect.capitalize()} in posts about {drug}, put down to no drug"
        return title, posts_behind(project, drug, Kind.UNCLEAR, effect)
    confirmed = kind == "confirmed"
    title = f"{(effect or 'any side effect').capitalize()} on {drug}{', confirmed' * confirmed}"
    return title, posts_behind(project, drug, Kind.CONFIRMED if confirmed else Kind.REPORTS, effect)


def show_backing(backing: Backing) -> None:
    project, total = current_project(), len(backing.post_ids)
    if not total:
        st.info("There are no such posts.")
        return
    members = counted(backing.members, "member")
    order = "Credible members come first, and a title opens its thread."
    st.caption(f"{counted(total, 'post')} by {members}. {order}")
    hits, pages = st.container(), math.ceil(total / PAGE_SIZE)
    page = st.pagination(pages, key=f"posts-{hash(backing.post_ids.tobytes())}") if pages > 1 else 1
    with hits:
        offset = (page - 1) * PAGE_SIZE
        show_hits(
            project, drug_posts.read_backing(project, backing, offset=offset, limit=PAGE_SIZE)
        )
