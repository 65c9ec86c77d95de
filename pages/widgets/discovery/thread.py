"""Above a thread: the side effects that its members report, then what NEAT expects beyond them."""

import streamlit as st

from neat.evidence.wording import capital, counted
from neat.text.mention_record import UNCODED
from neat.workflows.discovery.explanations import (
    Expectation,
    ReportedEffect,
    reported_effects,
    thread_expectation,
)
from neat.workflows.posts import load_posts
from neat.workflows.project import Project
from pages.widgets.discovery.text import show_excerpts
from pages.widgets.search.post_filter import search_in_url
from pages.widgets.session import current_project
from pages.widgets.text import literal

POSTS = 10
ABOUT = (
    "A guess, not a report. NEAT reads the thread with the drug names hidden, and gives the chance "
    "that the reference lists an effect for the thread's drugs. In brackets is that chance for any "
    "thread about a drug in this forum."
)


@st.fragment
def show_findings(thread_id: int) -> None:
    project = current_project()
    if reported := {found.effect: found for found in reported_effects(project, thread_id)}:
        if picked := _picker(thread_id, reported):
            with st.container(border=True):
                _show_reports(project, picked)
    else:
        st.caption("No report of a side effect has been found in this thread.")
    if expected := thread_expectation(project, thread_id):
        effects = ", ".join(
            f"{e.effect} {e.probability:.0%} (usually {e.base_rate:.0%})" for e in expected.effects
        )
        st.caption(
            f"**Not reported here, but expected by NEAT:** {literal(effects)}.  \n"
            + literal(reason(expected)),
            help=ABOUT,
        )


def reason(expected: Expectation) -> str:
    name, drugs, _ = expected.family
    examples = " and ".join([drug for drug in drugs if drug not in (name, name.lower())][:2])
    family, they = (f"the {name} class, such as {examples}", "these") if examples else (name, "it")
    sentences = [f"It reads like threads about {family}, for which the reference lists them."]
    s = "" if examples else "s"
    if expected.treated:
        sentences.append(f"It speaks of {_quoted(expected.treated)}, which {they} treat{s}.")
    if expected.listed:
        sentences.append(f"Members report {_quoted(expected.listed)}, also listed for {they}.")
    return " ".join(sentences)


def _quoted(phrases: list[str]) -> str:
    return ", ".join(f"“{phrase}”" for phrase in phrases)


def _name(effect: str) -> str:
    return "other side effects" if effect == UNCODED else effect


def _picker(thread_id: int, reported: dict[str, ReportedEffect]) -> ReportedEffect | None:
    in_url, key = st.query_params.get("shown"), f"reported-{thread_id}"
    picked = st.pills(
        "Reported in this thread, and by how many members. Pick one to read their words.",
        list(reported),
        default=in_url if in_url in reported else None,
        format_func=lambda effect: literal(f"{_name(effect)} · {reported[effect].members}"),
        key=key,
        on_change=_remember,
        args=(key,),
    )
    return reported.get(picked) if picked else None


def _remember(key: str) -> None:
    st.query_params.pop("shown", None)
    if picked := st.session_state[key]:
        st.query_params["shown"] = picked


def _show_reports(project: Project, found: ReportedEffect) -> None:
    suspects = f"put down to {', '.join(found.drugs)}" if found.drugs else "with no drug named"
    more = f" The first {POSTS} of {len(found.spans):,} posts follow." * (len(found.spans) > POSTS)
    members = counted(found.members, "member")
    st.markdown(
        f"**{literal(capital(_name(found.effect)))}**: {members}, {literal(suspects)}.{more}"
    )
    posts = load_posts(project, list(found.spans)[:POSTS])
    show_excerpts(posts, found.spans, **search_in_url(), shown=found.effect)
