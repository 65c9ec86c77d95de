"""Members: the credibility ranking, credibility against thanks, and one member's own view."""

from functools import partial

import numpy as np
import streamlit as st

from neat.discovery.evaluation.tables import RANKINGS
from neat.evidence.table_rows import Row
from neat.evidence.wording import counted
from neat.intervals import Estimate
from neat.workflows.discovery_results import discovery_state, discovery_status
from neat.workflows.member_ranking import MemberTable, by_disagreement, member_table
from neat.workflows.project import Project
from pages.widgets.charts import show_chart
from pages.widgets.discovery import members as lists
from pages.widgets.discovery.charts import MOST_POINTS, credibility_scatter, drawn, extremes
from pages.widgets.discovery.member import show_member
from pages.widgets.evidence.table import show_table
from pages.widgets.links import go_to, number_in_url
from pages.widgets.search.filter_bar import in_url
from pages.widgets.session import current_project
from pages.widgets.tabs import show_open_tab

CORRELATION = "Correlation with thanks"
FEWEST_TO_CORRELATE = 10
DISAGREEING = 10
ABOUT = {
    lists.LEARNT: "The learnt weight is the paper's measure: how much a member's posts help the "
    "network to guess the listed effects of a thread's drugs.",
    lists.TOTAL: "Total thanks mostly measures how much a member writes.",
    lists.IN_THREAD: "Thanks in thread is the share of the same thread's other replies that got "
    "fewer thanks, averaged over a member's replies.",
}

Axes = dict[str, np.ndarray]  # the values of x and of y by member id, under their titles


def render() -> None:
    project = current_project()
    if (member_id := number_in_url("member")) is not None:
        return show_member(project, member_id)
    st.title("Members")
    if not discovery_state(project):
        return lists.show_missing_model(project, discovery_status(project))
    table = member_table(project)
    if len(table.posts) < 2:
        st.info("The posts have no authors, so there is no credibility and there are no clusters.")
        return None
    st.markdown(
        "**Credibility** is how much of what a member reports about drugs is listed in the "
        "reference, or is reported independently by others; 1 is average. Somebody who reports "
        "nothing is not rated. It never hides a post, and thanks is never an input."
    )
    return _overview(project, table)


def _overview(project: Project, table: MemberTable) -> None:
    axes, min_posts, source = _controls(table)
    (_, x), (_, y) = axes.items()
    ranking = table.ranking(min_posts, source)
    ids = ranking[~np.isnan(x[ranking] + y[ranking])]
    found = table.members(min_posts, source, st.query_params.get("name", ""))
    views = {"All members": partial(_all_members, project, table, found)}
    on_page, everybody = lists.members_on_page(table, found), table.members(min_posts, source)
    named = [
        on_page[~np.isnan(x[on_page])],
        extremes(everybody, x),
        extremes(ids, x),
        extremes(ids, y),
    ]
    if table.has_thanks and len(ids) >= 2 * DISAGREEING:
        order = by_disagreement(ids, y, x)
        sides = order[:DISAGREEING], order[::-1][:DISAGREEING]
        views["Where credibility and thanks disagree most"] = partial(
            _disagreements, table, sides, axes
        )
        named += sides
    if len(ids):
        chart, figures = st.columns([3, 2], gap="large")
        with chart:
            _scatter(table, drawn(ids, *named), axes, len(ids))
        with figures:
            _correlations(table, ids, axes)
    else:
        st.info(
            "No member with that many posts is rated." if table.rated.any() else "Nobody is rated."
        )
    show_open_tab(views, key="list")


def _controls(table: MemberTable) -> tuple[Axes, int, str | None]:
    scores = {lists.CREDIBILITY: table.credibility}
    if not np.isnan(table.learnt_weight).all():
        scores[lists.LEARNT] = table.learnt_weight
    source = None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        y = _choice("Measure", scores, "measure")
        x = _choice(
            "Compare with", lists.thanks_measures(table) or {"Posts": table.posts}, "thanks"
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
    return x | y, min_posts, source


def _choice(label: str, options: Axes, key: str) -> Axes:
    chosen = next(iter(options))
    if len(options) > 1:
        chosen = st.segmented_control(
            label, list(options), default=chosen, required=True, key=key, bind="query-params"
        )
    return {chosen: options[chosen]}


def _scatter(table: MemberTable, ids: np.ndarray, axes: Axes, total: int) -> None:
    figure = credibility_scatter(table, ids, axes, shares=lists.IN_THREAD in axes)
    alt = " by ".join(reversed(axes))
    if clicked := show_chart(figure, key="members", alt=alt, clickable=True):
        go_to("members", member=clicked[0])
    sample = f", of whom a random {MOST_POINTS:,} are drawn" * (total > MOST_POINTS)
    st.caption(
        f"{counted(total, 'rated member')}{sample}. The extremes and the members named below are "
        "always there. Larger points rest on more statements. Click one to read them."
    )


def _correlations(table: MemberTable, ids: np.ndarray, axes: Axes) -> None:
    if not table.has_thanks or len(ids) < FEWEST_TO_CORRELATE:
        st.info(
            f"A correlation takes {FEWEST_TO_CORRELATE} members, and there are {len(ids)}."
            if table.has_thanks
            else "This forum has no thanks to compare with. Credibility does not need them, and "
            "the Models screen tests it in another way."
        )
        return
    (_, thanks), (measure, scores) = axes.items()
    found, titles = table.correlations(ids, scores, thanks), RANKINGS | {"credibility": measure}
    known = {titles[name]: estimate for name, estimate in found.items() if estimate}
    rows: list[Row] = [{"Ranked by": name, CORRELATION: str(known[name])} for name in known]
    if rows:
        show_table("correlations", rows, bars={CORRELATION: list(known.values())}, clickable=False)
    st.caption(
        "Spearman's rank correlation, from -1 to 1, with a 95% interval. "
        f"{measure} {_verdict(found['credibility'])} thanks here. "
        + " ".join(ABOUT.get(title, "") for title in axes)
    )


def _verdict(found: Estimate | None) -> str:
    if found is None or found.low <= 0 <= found.high or abs(found.value) < 0.1:
        return "shows no clear link with"
    strength = "weakly " if abs(found.value) < 0.3 else ""
    return strength + ("follows" if found.value > 0 else "runs against")


def _all_members(project: Project, table: MemberTable, ids: np.ndarray) -> None:
    st.text_input(
        "Find a member",
        placeholder="Find a member",
        icon=":material/search:",
        label_visibility="collapsed",
        width=260,
        **in_url("name", st.query_params.get("name", "")),
    )
    if not len(ids):
        st.info("No member matches.")
        return
    lists.show_member_pages(project, table, ids, key="ranking")
    st.caption(
        f"{counted(len(ids), 'member')}, {int(table.rated[ids].sum()):,} of them rated. A heading "
        "sorts all of them, and a row opens the reasons. Brackets hold 95% intervals."
    )


def _disagreements(table: MemberTable, sides: tuple[np.ndarray, ...], axes: Axes) -> None:
    titles = ("Credible, but little thanked", "Much thanked, but less credible")
    only = ("Member", "Source", "Statements", lists.CREDIBILITY, *axes)
    for column, title, members in zip(st.columns(2, gap="large"), titles, sides, strict=True):
        with column:
            st.markdown(f"**{title}**")
            lists.show_members(table, members, key=title, only=only)
