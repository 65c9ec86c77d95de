"""Members: the credibility ranking, credibility against thanks, and one member's own view."""

from functools import partial

import numpy as np
import streamlit as st

from neat.evidence.wording import Row
from neat.intervals import Estimate
from neat.workflows.discovery_results import discovery_status
from neat.workflows.member_ranking import MemberTable, member_table
from neat.workflows.project import Project
from pages.widgets.charts import show_chart
from pages.widgets.discovery.charts import credibility_scatter, drawn, sample_note
from pages.widgets.discovery.member import show_member
from pages.widgets.discovery.members import RANKINGS, show_members, show_missing_model
from pages.widgets.evidence.table import show_table
from pages.widgets.links import go_to, number_in_url
from pages.widgets.session import current_project
from pages.widgets.tabs import show_open_tab
from pages.widgets.text import counted, literal

MEASURES = ("Total thanks", "Thanks per post")
CORRELATION = "Correlation with thanks"
FEWEST_TO_CORRELATE = 10
DISAGREEING = 10


def render() -> None:
    project = current_project()
    if (member_id := number_in_url("member")) is not None:
        return show_member(project, member_id)
    st.title("Members")
    status, table = discovery_status(project), member_table(project)
    if status.model is None:
        return show_missing_model(project, status)
    if not table.rated.any():
        st.info(" ".join(status.notes) or "No member has written in a thread about a drug.")
        return None
    st.markdown(
        f"**Credibility** is how well a member's posts agree with {literal(status.reference)}; "
        "1 is average. It is lower for people who only ask, or who report a true but unlisted "
        "effect, so NEAT never hides a post because of it."
    )
    return _overview(project, table)


def _overview(project: Project, table: MemberTable) -> None:
    per_post, min_posts, source = _controls(table)
    ranking, thanked = table.ranking(min_posts, source), table.thanked(min_posts, source)
    if not len(ranking):
        st.info("No rated member has that many posts. Lower the minimum.")
        return
    chart, figures = st.columns([3, 2], gap="large")
    with chart:
        _scatter(table, ranking, thanked, per_post)
    with figures:
        _correlations(table, len(thanked), per_post, min_posts, source)
    views = {"Ranking": partial(_ranking, project, table, ranking)}
    if len(thanked) >= 2 * DISAGREEING:
        disagreeing = partial(_disagreements, project, table, thanked, per_post)
        views["Where credibility and thanks disagree most"] = disagreeing
    show_open_tab(views, key="list")


def _controls(table: MemberTable) -> tuple[bool, int, str | None]:
    measure, source = None, None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if table.has_thanks:
            measure = st.segmented_control(
                "Compare with",
                MEASURES,
                default=MEASURES[0],
                required=True,
                key="thanks",
                bind="query-params",
            )
        min_posts = st.number_input(
            "At least this many posts", 1, 10**6, key="min_posts", bind="query-params", width=180
        )
        if len(table.source_names) > 1:
            source = st.selectbox(
                "Source",
                table.source_names,
                index=None,
                placeholder="All",
                help="Thanks from different forums are not comparable.",
                key="source",
                bind="query-params",
                width=200,
            )
    return measure == MEASURES[1], min_posts, source


def _scatter(table: MemberTable, ranking: np.ndarray, thanked: np.ndarray, per_post: bool) -> None:
    if len(thanked):
        ids, x, title = thanked, table.thanks_measure(per_post), MEASURES[per_post]
    else:
        ids, x, title = ranking, table.threads, "Threads about drugs"
    figure = credibility_scatter(table, drawn(ids), x, title)
    if clicked := show_chart(figure, key="members", alt=f"Credibility by {title}", clickable=True):
        go_to("members", member=clicked[0])
    st.caption(
        f"{sample_note(len(ids))} Larger points rest on more threads. "
        "Click one to read that member's posts."
    )


def _correlations(
    table: MemberTable, count: int, per_post: bool, min_posts: int, source: str | None
) -> None:
    if count < FEWEST_TO_CORRELATE:
        st.info(
            f"A correlation with thanks takes {FEWEST_TO_CORRELATE} members, and there are {count}."
            if table.has_thanks
            else "This forum has no thanks to compare with. Credibility does not need them, and "
            "the Models screen tests it in another way."
        )
        return
    found = table.correlations(per_post, min_posts, source)
    known = {RANKINGS[name]: estimate for name, estimate in found.items() if estimate}
    rows: list[Row] = [{"Ranked by": name, CORRELATION: str(known[name])} for name in known]
    if rows:
        show_table("correlations", rows, bars={CORRELATION: list(known.values())}, clickable=False)
    advice = "" if per_post else " Total thanks mostly measures how much a member writes."
    st.caption(
        "Spearman's rank correlation, from -1 to 1, with a 95% interval. "
        f"{_verdict(found['credibility'])} Thanks is never an input to it.{advice}"
    )


def _verdict(found: Estimate | None) -> str:
    if found is None or found.low <= 0 <= found.high or abs(found.value) < 0.1:
        return "Credibility shows no clear link with thanks here."
    strength = "weakly " if abs(found.value) < 0.3 else ""
    return f"Credibility {strength}{'follows' if found.value > 0 else 'runs against'} thanks here."


def _ranking(project: Project, table: MemberTable, ranking: np.ndarray) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        name = st.text_input(
            "Find a member",
            placeholder="Find a member",
            icon=":material/search:",
            label_visibility="collapsed",
            key="name",
            bind="query-params",
            width=260,
        )
        lowest_first = st.toggle("Lowest first", key="lowest", bind="query-params")
    ids = table.named(name) if name.strip() else ranking[::-1] if lowest_first else ranking
    if len(ids):
        show_members(project, table, ids, key="ranking")
    else:
        st.info("No member has that name.")
    unrated = counted(int((table.posts[1:] > 0).sum() - table.rated.sum()), "member")
    st.caption(f"Click a row for the reasons. Not rated, for lack of drug threads: {unrated}.")


def _disagreements(project: Project, table: MemberTable, ids: np.ndarray, per_post: bool) -> None:
    order = ids[np.argsort(table.rank_gaps(ids, per_post), kind="stable")]
    sides = {"Credible, but little thanked": order[::-1], "Much thanked, but less credible": order}
    for column, (title, members) in zip(st.columns(2), sides.items(), strict=True):
        with column:
            st.markdown(f"**{title}**")
            show_members(project, table, members[:DISAGREEING], key=title, brief=True)
