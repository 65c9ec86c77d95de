"""The Check tab of the Drugs screen: start a check, read its members, and see what it found."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from neat.evidence.checks import wording
from neat.evidence.checks.records import FEWEST_CHECKED, Check
from neat.evidence.records import DrugSummary
from neat.evidence.table_rows import CORRECTED, with_meddra
from neat.evidence.wording import capital, counted
from neat.workflows import drug_check as checks
from neat.workflows.checks.desk import checked_posts, members_waiting
from neat.workflows.knowledge import standard_terms
from neat.workflows.project import Project, Role
from pages.widgets.evidence.posts import show_backing
from pages.widgets.evidence.table import show_table
from pages.widgets.links import link, url
from pages.widgets.search.filter_bar import set_in_url
from pages.widgets.text import literal, showing_errors
from pages.widgets.thread_view.mount import show_check_desk

TAB = "Check"
READING, SETTLING = "members", "disagreements"  # values of the URL's `checking`
COLUMN = 900
PEOPLE = {1: "One person", 2: "Two people, blind"}
TWO_PEOPLE = (
    "With two, each member counts once both have answered alike, or an admin has settled it. Each "
    "person needs an account of their own, which an admin makes on the Team screen."
)


def show_check(project: Project, summary: DrugSummary) -> None:
    drug, mode = summary.drug, st.query_params.get("checking")
    if summary.cohort.brand or summary.cohort.limits:
        st.info(literal(f"A check covers all of {drug}, and ignores the filters above."))
    role = {READING: Role.ANNOTATOR, SETTLING: Role.ADMIN}.get(mode or "")
    if role and project.actor.may_act_as(role) and checks.has_check(project, drug):
        results = url("drugs", drug=drug, view=TAB)
        show_check_desk(drug, ruling=mode == SETTLING, results=results)
    elif check := checks.drug_check(project, drug):
        with st.container(width=COLUMN):
            _show_state(project, check)
            _show_figures(project, check)
            _show_settings(project, check)
        _show_posts_in_url(project, drug)
    else:
        with st.container(width=COLUMN):
            _show_start(project, drug)


def next_task(project: Project, drug: str, check: Check | None) -> tuple[str, str | None] | None:
    """What the acting person can do for the check now: its name, and the URL's `checking`."""
    if not project.actor.may_act_as(Role.ANNOTATOR):
        return None
    if check is None:
        return f"Check {drug}", None
    if check.outdated:
        return "Update the check", None
    if waiting := members_waiting(project, check.drug):
        return f"Read {counted(waiting, 'member')}", READING
    if check.disputed and project.actor.may_act_as(Role.ADMIN):
        return f"Settle {counted(check.disputed, 'disagreement')}", SETTLING
    return None


def _button(label: str, action: Callable[[], Any], then: str | None = None, **look: Any) -> None:
    if st.button(label, **look):
        with showing_errors():
            action()
            set_in_url(checking=then)
            st.rerun()


def _show_start(project: Project, drug: str) -> None:
    members = checks.members_to_draw(project, drug)
    small = members <= checks.SMALL_DRUG
    st.markdown(
        "The model both misses reports and finds false ones. In a check you read the posts of a "
        "random sample of members, with one key for each answer. That gives its precision and "
        "recall on this forum, and shares that are corrected for both."
    )
    st.caption(
        literal(f"{counted(members, 'member')} wrote about {drug}, or in reply to those who did.")
        + (" That is few enough to check them all." if small else " You can add more at any time.")
    )
    if not project.actor.may_act_as(Role.ANNOTATOR):
        st.info("Nobody has checked this drug yet. An annotator or an admin can.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = members if small else checks.USUAL_SIZE
        size = _choose_size(first, max(members, 1))
        people = _choose_people(1)
    _button(
        "Check all members" if size == members else "Start a check",
        lambda: checks.start_check(project, drug, size=size, people=people),
        READING,
        type="primary",
    )


def _choose_size(now: int, members: int) -> int:
    """A smaller sample than the least that is offered would give no figures."""
    now = max(now, 1)
    return st.number_input("Members to read", min(FEWEST_CHECKED, now), members, now, 10, width=160)


def _choose_people(now: int) -> int:
    options, name = list(PEOPLE), PEOPLE.__getitem__
    return st.radio("Read by", options, now - 1, name, horizontal=True, help=TWO_PEOPLE)


def _show_state(project: Project, check: Check) -> None:
    may_check = project.actor.may_act_as(Role.ANNOTATOR)
    if check.outdated:
        st.warning(literal(wording.outdated_note(check)), icon=":material/update:")
    elif check.reader_changed:
        st.info(wording.OTHER_READER, icon=":material/info:")
    st.progress(check.settled / max(check.size, 1), literal(wording.progress_note(check)))
    if len(check.answers) > 1 or check.people > 1:
        people = ", ".join(f"{name} {count:,}" for name, count in sorted(check.answers.items()))
        st.caption(literal(f"Members read: {people or 'none yet'}."))
    waiting = members_waiting(project, check.drug) if may_check else 0
    with st.container(horizontal=True, vertical_alignment="center"):
        if check.outdated and may_check:
            _button(
                "Update the check", lambda: checks.update_check(project, check.drug), type="primary"
            )
        if waiting:
            label = f"Read {counted(waiting, 'member')}"
            st.button(label, type="primary", on_click=set_in_url, kwargs={"checking": READING})
        elif project.actor.name in check.answers and may_check:
            st.button("Look over my answers", on_click=set_in_url, kwargs={"checking": READING})
        if check.disputed and project.actor.may_act_as(Role.ADMIN):
            label = f"Settle {counted(check.disputed, 'disagreement')}"
            settle = partial(set_in_url, checking=SETTLING)
            st.button(label, type="secondary" if waiting else "primary", on_click=settle)
    if not waiting and check.settled + check.disputed < check.size and check.people > 1:
        st.caption("The rest wait for a second person, signed in with an account of their own.")
        if project.actor.may_act_as(Role.ADMIN):
            link("team", "Invite a colleague")
    elif check.disputed and not project.actor.may_act_as(Role.ADMIN):
        st.caption("An admin settles the disagreements.")


def _show_figures(project: Project, check: Check) -> None:
    if not check.overall:
        return
    st.subheader("On this forum", anchor=False)
    st.caption("Brackets hold 95% intervals. A report is one member's mention of one effect.")
    show_table("The check's figures", wording.overall_rows(check), clickable=False)
    if not check.effects:
        return
    st.subheader("Corrected shares", anchor=False)
    st.caption(f"{'' if check.is_complete else wording.FEW_SEEN} Click a number to read its posts.")

    def destination(row: int, column: str) -> dict[str, Any]:
        verdict = column if column in wording.VERDICTS else "Reported"
        return {"checked": verdict, "effect": check.effects[row].effect}

    rows = with_meddra(wording.effect_rows(check.effects), standard_terms(project))
    bars = {CORRECTED: [row.corrected for row in check.effects]}
    show_table("Corrected shares", rows, destination, bars)
    if not check.is_complete and not check.outdated:
        _show_planner(project, check)


def _show_planner(project: Project, check: Check) -> None:
    st.subheader("Narrower intervals", anchor=False)
    shares = check.corrected
    with st.container(horizontal=True, vertical_alignment="bottom"):
        effect = st.selectbox("For", list(shares), width=260)
        now = 100 * (shares[effect].high - shares[effect].low)
        narrower = max(0.5, round(1.5 * now) / 2)
        points = st.number_input(
            "Wanted width, in points", 0.0, 99.0, narrower, 0.5, "%.1f", width=190
        )
        more = checks.checks_needed(project, check.drug, effect, points / 100)
        size = check.checked + more
        if size > check.size and project.actor.may_act_as(Role.ANNOTATOR):
            label = f"Add {size - check.size:,} to the sample"
            _button(label, lambda: checks.change_check(project, check.drug, size=size))
    st.caption(literal(wording.plan_note(check, effect, points, more)))


def _show_settings(project: Project, check: Check) -> None:
    drug = check.drug
    with st.expander("The sample"):
        st.caption(
            f"Drawn on {check.drawn_on} with the seed {check.seed}. Members with reports are drawn "
            "more often, and the figures allow for that."
        )
        if check.strata:
            show_table("Strata", wording.stratum_rows(check), clickable=False)
        if not project.actor.may_act_as(Role.ANNOTATOR) or not check.members:
            return
        with st.container(horizontal=True, vertical_alignment="bottom"):
            size = _choose_size(check.size, check.members)
            people = _choose_people(check.people)
        with st.container(horizontal=True):
            _button(
                "Change the sample",
                lambda: checks.change_check(project, drug, size=size, people=people),
                disabled=(size, people) == (check.size, check.people),
            )
            if check.size < check.members:
                everybody = f"Check all {check.members:,}"
                _button(everybody, lambda: checks.change_check(project, drug, size=check.members))
            if project.actor.may_act_as(Role.ADMIN):
                with st.popover("Start again"):
                    st.write(
                        "A new sample measures today's reader, and takes the place of this one. "
                        "Only members who are drawn again keep their answers."
                    )
                    _button(
                        "Draw a new sample",
                        lambda: checks.start_check(
                            project, drug, size=size, people=people, again=True
                        ),
                    )


def _show_posts_in_url(project: Project, drug: str) -> None:
    verdict, effect = st.query_params.get("checked"), st.query_params.get("effect")
    right, wrong, missed = wording.VERDICTS
    # Whether the model counts the members, and whether people do.
    sides = {
        right: (True, True),
        wrong: (True, False),
        missed: (False, True),
        "Reported": (None, True),
    }
    if verdict in sides and effect:
        backing = checked_posts(project, drug, effect, *sides[verdict])
        title = literal(capital(f"{effect} among the checked: {verdict.lower()}"))
        drawer = st.dialog(
            title,
            position="right",
            width=640,
            on_dismiss=lambda: set_in_url(checked=None, effect=None),
        )
        drawer(show_backing)(backing)
