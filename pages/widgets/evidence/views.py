"""The tabs of the Drugs screen. Each computes only what it shows."""

from typing import Any

import streamlit as st

from neat.evidence import wording
from neat.evidence.disproportionality import MINIMUM_REPORTS
from neat.evidence.records import DrugSummary
from neat.workflows import drug_evidence as evidence
from neat.workflows.evidence.predictions import drug_predictions
from neat.workflows.project import Project
from pages.widgets.evidence.downloads import show_comparison_download
from pages.widgets.evidence.table import show_table
from pages.widgets.evidence.timeline import show_periods
from pages.widgets.links import link, number_in_url
from pages.widgets.search.filter_bar import in_url
from pages.widgets.text import counted, literal

CLICK = "Click a number to read its posts."


def minimum_in_url() -> int:
    return max(1, number_in_url("minimum") or MINIMUM_REPORTS)


def show_minimum() -> int:
    minimum = minimum_in_url()
    label, explanation = "Fewest members", "An effect with fewer is not compared with other drugs."
    st.number_input(label, min_value=1, help=explanation, width=150, **in_url("minimum", minimum))
    return minimum


def show_effects(project: Project, summary: DrugSummary) -> None:
    effects = evidence.drug_effects(project, summary.drug)
    unclear = {r.effect: r.unclear for r in evidence.uncounted_reports(project, summary.drug)}

    def posts(row: int, column: str) -> dict[str, Any]:
        kind = {"Confirmed": "confirmed", "Unclear": "unclear"}.get(column, "reporting")
        return {"posts": kind, "effect": effects[row].effect}

    if effects:
        st.caption(f"Only posts that point to the drug count, so counts are a floor. {CLICK}")
        rows = wording.effect_rows(effects, unclear, summary.reference_built_in)
        show_table("Reported side effects", rows, posts, {"Share": [row.share for row in effects]})
    else:
        st.info("Nobody reports a side effect that could be attributed to this drug.")
    if others := wording.only_unclear_rows(effects, unclear):
        with st.expander(f"{wording.ONLY_UNCLEAR} ({len(others)})", expanded=not effects):
            _show_only_unclear(others)


def _show_only_unclear(rows: list[wording.Row]) -> None:
    def posts(row: int, _: str) -> dict[str, Any]:
        return {"posts": "unclear", "effect": rows[row]["Effect"]}

    with st.container(width=480):
        show_table(wording.ONLY_UNCLEAR, rows, posts)


def show_disproportion(project: Project, summary: DrugSummary) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.caption(
            "Among members who report any side effect: is this one reported more often here than "
            f"for the forum's other drugs? {CLICK}"
        )
        minimum = show_minimum()
    effects = wording.strongest_first(evidence.drug_effects(project, summary.drug, minimum=minimum))
    if not effects:
        needed = counted(minimum, "member")
        st.info(f"This needs an effect that {needed} or more report, and reports for other drugs.")
        return

    def posts(row: int, _: str) -> dict[str, Any]:
        return {"posts": "reporting", "effect": effects[row].effect}

    rows = wording.disproportion_rows(effects, summary.reference_built_in)
    bars = {"IC": [row.disproportion.ic for row in effects if row.disproportion]}
    show_table("Effects against other drugs", rows, posts, bars)
    link("signals", "Review the signals of all drugs", icon=":material/flag:")


def show_coping(project: Project, summary: DrugSummary) -> None:
    strategies = evidence.drug_coping(project, summary.drug)
    if not strategies:
        st.info("No coping strategy was found for this drug. Mark some in the threads.")
        return
    st.caption(
        "What members use or advise, in distinct members, with similar wordings counted together. "
        f"It is not medical advice. {CLICK}"
    )
    effects = list(dict.fromkeys(row.effect for row in strategies if row.effect))
    chosen = _effect_choice(effects, placeholder="All")
    shown = [row for row in strategies if chosen in (None, row.effect)]

    def posts(row: int, column: str) -> dict[str, Any]:
        outcome = {"Helped": "helped", "Did not help": "not_helped"}.get(column)
        wanted = {"effect": shown[row].effect, "strategy": shown[row].name, "outcome": outcome}
        return {"posts": "coping", **wanted}

    bars = {"Share helped": [row.helped_share for row in shown]}
    show_table("Coping strategies", wording.coping_rows(shown), posts, bars)


def show_over_time(project: Project, summary: DrugSummary) -> None:
    effects = [row.effect for row in evidence.drug_effects(project, summary.drug)]
    effect = _effect_choice(effects, placeholder="Any")
    periods = evidence.reports_over_time(project, summary.drug, effect)
    if not periods:
        st.info("The posts about this drug have no dates. An import can map a created_at column.")
        return
    st.caption(f"A member counts in every period in which they posted. {CLICK}")
    show_periods(periods, effect)


def show_predicted(project: Project, summary: DrugSummary) -> None:
    predictions = drug_predictions(project, summary.cohort)
    if not predictions:
        st.info("The NEAT network has made no predictions for threads about this drug.")
        link("models", "See the models", icon=":material/monitoring:")
        return

    def posts(row: int, column: str) -> dict[str, Any]:
        kind = "reporting" if column == "Stated by" else "predicted"
        return {"posts": kind, "effect": predictions[row].effect}

    threads = counted(predictions[0].out_of, "thread")
    st.caption(
        f"{wording.PREDICTION_NOTE} It read {threads} about this drug. Click a row for them."
    )
    rows = wording.prediction_rows(predictions, summary.reference_built_in)
    show_table("Predicted side effects", rows, posts)


def show_comparison(project: Project, summary: DrugSummary) -> None:
    drug = summary.drug
    others = [row.drug for row in evidence.discussed_drugs(project) if row.drug != drug]
    other = next((name for name in others if name == st.query_params.get("other")), None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choice = in_url("other", other)
        st.selectbox(
            "Compare with",
            others,
            index=None,
            width=280,
            placeholder="Choose a second drug",
            **choice,
        )
        if other is None:
            return
        show_comparison_download(project, drug, other)
    if not (compared := evidence.compare_drugs(project, drug, other)):
        st.info(literal(f"Nobody reports a side effect of {drug} or of {other}."))
        return

    def posts(row: int, column: str) -> dict[str, Any]:
        theirs = column in (f"On {other}", f"Share, {other}") or not compared[row].members
        return {
            "posts": "reporting",
            "effect": compared[row].effect,
            "of": other if theirs else None,
        }

    sizes = f"{compared[0].share.n:,} discuss {drug} and {compared[0].other_share.n:,} {other}."
    st.caption(
        f"{literal(sizes)} They differ in more than their drug, so a gap proves little. {CLICK}"
    )
    bars = {
        f"Share, {drug}": [row.share for row in compared],
        f"Share, {other}": [row.other_share for row in compared],
    }
    show_table(
        "Two drugs side by side", wording.comparison_rows(compared, drug, other), posts, bars
    )


def _effect_choice(effects: list[str], *, placeholder: str) -> str | None:
    chosen = next((effect for effect in effects if effect == st.query_params.get("only")), None)
    choice = in_url("only", chosen)
    st.selectbox("Side effect", effects, index=None, placeholder=placeholder, width=280, **choice)
    return chosen


VIEWS = {
    "Reported": show_effects,
    "Against other drugs": show_disproportion,
    "What helps": show_coping,
    "Over time": show_over_time,
    "Side by side": show_comparison,
    "NEAT predicts": show_predicted,
}
