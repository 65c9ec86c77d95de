"""Signals: unlisted effects that stand out or were serious, for a person to review."""

from functools import partial

import streamlit as st

from neat.evidence import table_rows, wording
from neat.evidence.cohort import Cohort
from neat.evidence.records import Signal
from neat.evidence.wording import counted
from neat.workflows.drug_files import write_signals
from neat.workflows.drug_posts import posts_behind
from neat.workflows.knowledge import project_reference, standard_terms
from neat.workflows.project import Role
from neat.workflows.signals import (
    VERDICTS,
    drugs_without_comparator,
    find_signals,
    review_signal,
)
from pages.widgets.evidence.downloads import show_table_downloads
from pages.widgets.evidence.posts import show_backing
from pages.widgets.evidence.review_form import ask_for_review
from pages.widgets.evidence.state import has_evidence
from pages.widgets.evidence.table import show_table
from pages.widgets.evidence.views import minimum_in_url, show_minimum
from pages.widgets.links import link
from pages.widgets.search.filter_bar import in_url, set_in_url
from pages.widgets.session import current_project
from pages.widgets.text import day, literal, showing_errors


def render() -> None:
    project = current_project()
    st.title("Signals")
    if not has_evidence(project):
        return
    reference = project_reference(project)
    st.caption(
        "Side effects that the reference lacks, and that stand out for a drug against the forum's "
        "other drugs or were serious for somebody. Each is a reason to read the posts, not a "
        "finding: the model misreads some, and among many pairs some stand out by chance."
    )
    if reference.built_in:
        why = "The built-in table holds common effects only, so a signal may be on the label."
        link("vocabulary", f"{why} Load a full one.", icon=":material/library_add:")
    if alone := drugs_without_comparator(project):
        st.warning(literal(wording.no_comparator_note(alone)), icon=":material/balance:")
    signals = find_signals(project, minimum=minimum_in_url())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        verdict = _verdict_choice(signals)
        st.space("stretch")
        write = partial(write_signals, project, minimum=show_minimum(), verdict=verdict)
        show_table_downloads(f"signals-{verdict}", write)
    _table([signal for signal in signals if signal.verdict == verdict], verdict)
    opened = (st.query_params.get("drug"), st.query_params.get("effect"))
    for signal in signals:
        if (signal.drug, signal.effect) == opened:
            title = literal(f"{wording.capital(signal.effect)} on {signal.drug}")
            st.dialog(title, position="right", width=640, on_dismiss=_close)(_review)(signal)


def _verdict_choice(signals: list[Signal]) -> str:
    verdict = next((name for name in VERDICTS if name == st.query_params.get("verdict")), "open")
    counts = {name: sum(signal.verdict == name for signal in signals) for name in VERDICTS}
    st.segmented_control(
        "Review",
        VERDICTS,
        format_func=lambda name: f"{name.capitalize()} ({counts[name]:,})",
        required=True,
        label_visibility="collapsed",
        **in_url("verdict", verdict),
    )
    return verdict


def _table(signals: list[Signal], verdict: str) -> None:
    if not signals:
        why = (
            " That is no sign of safety: a signal needs several reports, so small forums have few."
        )
        st.info(f"No signal is {verdict}.{why if verdict == 'open' else ''}")
        return
    st.caption("Click a row to read its posts and review it.")
    compared = [signal.evidence and signal.evidence.disproportion for signal in signals]
    rows = [table_rows.signal_row(signal) for signal in signals]
    show_table(
        "Signals",
        table_rows.with_meddra(rows, standard_terms(current_project())),
        lambda row, _: {"drug": signals[row].drug, "effect": signals[row].effect},
        {"IC": [found.ic if found else None for found in compared]},
    )


def _close() -> None:
    set_in_url(drug=None, effect=None)


def _review(signal: Signal) -> None:
    project = current_project()
    if signal.treated:
        st.warning(
            literal(f"{signal.drug} is also taken for {signal.effect}: it may be the illness.")
        )
    for review in signal.reviews:
        when = f"on {day(review.created_at)}, at {counted(review.members, 'member')}"
        details = literal(f"by {review.reviewer} {when}. {review.note}")
        st.markdown(f"**{review.verdict.capitalize()}** {details}")
    if project.actor.may_act_as(Role.ANNOTATOR) and (decided := ask_for_review(signal)):
        with showing_errors():
            review_signal(project, signal.drug, signal.effect, *decided)
            _close()
            st.rerun()
    link(
        "drugs",
        literal(f"All evidence for {signal.drug}"),
        icon=":material/pill:",
        drug=signal.drug,
    )
    show_backing(posts_behind(project, Cohort.of_drug(signal.drug), effect=signal.effect))
