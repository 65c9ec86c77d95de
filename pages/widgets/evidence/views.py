"""The tabs of the Drugs screen. Each computes only what it shows."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from neat.errors import NeatError
from neat.evidence import table_rows, wording
from neat.evidence.checks.wording import only_found_by_people, shares_note
from neat.evidence.cohort import Cohort
from neat.evidence.disproportionality import MINIMUM_REPORTS
from neat.evidence.records import DrugSummary
from neat.evidence.statements import Kind
from neat.evidence.table_rows import FEWEST_TAKERS, SHARE, Row
from neat.evidence.wording import counted
from neat.workflows import drug_evidence as evidence
from neat.workflows.checks.results import check_of
from neat.workflows.drug_files import write_comparison
from neat.workflows.evidence.cohorts import cohort_choices, find_cohort
from neat.workflows.evidence.predictions import drug_predictions
from neat.workflows.knowledge import standard_terms
from neat.workflows.project import Project
from pages.widgets.evidence import cohorts
from pages.widgets.evidence.check import TAB as CHECK
from pages.widgets.evidence.check import show_check
from pages.widgets.evidence.downloads import show_table_downloads
from pages.widgets.evidence.posts import LIKELY, PREDICTED
from pages.widgets.evidence.table import Bars, show_table
from pages.widgets.evidence.timeline import show_periods
from pages.widgets.links import link, number_in_url
from pages.widgets.search.filter_bar import in_url, set_in_url
from pages.widgets.session import current_project
from pages.widgets.text import literal, show_error

CLICK = "Click a number to read its posts."
NARROW = 720

# The posts that a column opens, in any table with a row for each side effect.
_POSTS_OF = {
    "Clear": Kind.CLEAR,
    "Likely": LIKELY,
    "Possible": Kind.POSSIBLE,
    "Confirmed": Kind.CONFIRMED,
    "Drug unclear": Kind.UNCLEAR,
    "Somebody else": Kind.SOMEBODY_ELSE,
    "On stopping": Kind.WITHDRAWAL,
    "Passed": Kind.PASSED,
    "Stopped": Kind.STOPPED_FOR,
    "Serious": Kind.SERIOUS,
}


def minimum_in_url() -> int:
    return max(1, number_in_url("minimum") or MINIMUM_REPORTS)


def show_minimum() -> int:
    minimum = minimum_in_url()
    label, explanation = "Fewest members", "An effect with fewer is not compared with other drugs."
    st.number_input(label, min_value=1, help=explanation, width=150, **in_url("minimum", minimum))
    return minimum


def effect_in_url(project: Project, cohort: Cohort) -> str | None:
    chosen = st.query_params.get("only")
    return chosen if chosen and chosen in evidence.effect_names(project, cohort) else None


def _show_effect_choice(project: Project, cohort: Cohort) -> str | None:
    effects, chosen = evidence.effect_names(project, cohort), effect_in_url(project, cohort)
    choice = in_url("only", chosen)
    st.selectbox("Side effect", effects, index=None, placeholder="Any", width=280, **choice)
    return chosen


def _show_by_effect(
    name: str,
    rows: list[Row],
    posts: Callable[[int, str], dict[str, Any]] | None = None,
    bars: Mapping[str, Bars] | None = None,
) -> None:
    """`posts` gives what a click sets beside the row's effect, where `_POSTS_OF` does not."""

    def destination(row: int, column: str) -> dict[str, Any]:
        usual = {"posts": _POSTS_OF.get(column, Kind.REPORTS), "effect": rows[row]["Side effect"]}
        return usual | (posts(row, column) if posts else {})

    show_table(
        name, table_rows.with_meddra(rows, standard_terms(current_project())), destination, bars
    )


def _shares(rows: Sequence[Any], fewest: int = 0) -> dict[str, Bars]:
    return {SHARE: [row.share if row.share.n >= fewest else None for row in rows]}


def show_effects(project: Project, summary: DrugSummary) -> None:
    cohort = summary.cohort
    if effects := evidence.drug_effects(project, cohort):
        check = check_of(project, cohort)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"Among {counted(summary.takers, 'taker')}. {shares_note(check)} {CLICK}")
            by_class = "organs" in st.query_params
            st.toggle("By organ class", **in_url("organs", by_class))
        if by_class and (classes := evidence.organ_classes(project, cohort)):
            rows = table_rows.organ_class_rows(classes)
            posts = [{"posts": Kind.REPORTS, "value": row.name} for row in classes]
            show_table("Organ classes", rows, lambda row, _: posts[row], _shares(classes))
        else:
            corrected = [row.corrected for row in effects]
            bars = {table_rows.CORRECTED: corrected} if any(corrected) else _shares(effects)
            _show_by_effect("Reported side effects", table_rows.effect_rows(effects), None, bars)
        unnamed = wording.unnamed_note(row.effect for row in effects)
        found = only_found_by_people(check, effects)
        st.caption(literal(f"{found} {unnamed} {wording.reference_note(summary)}"))
        if summary.reference_built_in or not summary.in_reference:
            link("vocabulary", "Load a full reference table", icon=":material/library_add:")
    else:
        st.info("Nobody reports a side effect of their own that could be attributed to this drug.")
    _show_split(project, cohort)
    apart = st.expander(wording.UNCOUNTED, not effects, key="uncounted", on_change="rerun")
    if apart.open:
        with apart, st.container(width=NARROW):
            _show_uncounted(project, cohort)


def _show_split(project: Project, cohort: Cohort) -> None:
    if cohort.brand or not (parts := evidence.drug_split(project, cohort)):
        return

    def destination(row: int, column: str) -> dict[str, Any]:
        if column in ("Brand", "Drug"):
            return {column.lower(): parts[row].name}
        return {
            "posts": Kind.TAKES if column == "Takers" else Kind.REPORTS_ANY,
            "part": parts[row].name,
        }

    title = "Drug" if cohort.is_class else "Brand"
    st.subheader(f"By {title.lower()}", anchor=False)
    st.caption("Takers who report any side effect. Click a name to see only its evidence.")
    with st.container(width=NARROW):
        rows = table_rows.subgroup_rows(title, parts)
        show_table(
            f"By {title.lower()}", rows, destination, _shares(parts, FEWEST_TAKERS), explained=False
        )


def _show_uncounted(project: Project, cohort: Cohort) -> None:
    if not (rows := table_rows.uncounted_rows(evidence.uncounted_reports(project, cohort))):
        st.caption("There are none.")
        return

    def posts(row: int, column: str) -> dict[str, Any]:
        first = next(title for title in rows[row] if title in _POSTS_OF and rows[row][title])
        return {"posts": _POSTS_OF[column if column in _POSTS_OF else first]}

    _show_by_effect(wording.UNCOUNTED, rows, posts)


def show_dose_and_onset(project: Project, summary: DrugSummary) -> None:
    effect = _show_effect_choice(project, summary.cohort)
    st.subheader("Dose", anchor=False)
    if doses := evidence.drug_doses(project, summary.cohort, effect):

        def at_dose(row: int, column: str) -> dict[str, Any]:
            if column in ("Dose", "Takers"):
                return {"posts": Kind.DOSE, "value": doses[row].name}
            return {"posts": Kind.AT_DOSE, "effect": effect, "value": doses[row].name}

        what = f"Takers who state a dose, and who of them report {effect or 'any side effect'}."
        st.caption(literal(f"{what} {wording.DOSE_NOTE}"))
        with st.container(width=NARROW):
            rows = table_rows.subgroup_rows("Dose", doses)
            show_table("Doses", rows, at_dose, _shares(doses, FEWEST_TAKERS), explained=False)
    else:
        st.info("No taker states a dose.")
    st.subheader("Time to onset", anchor=False)
    if onsets := evidence.drug_onsets(project, summary.cohort, effect):

        def began(_: int, column: str) -> dict[str, Any]:
            onset = None if column in ("Side effect", "MedDRA") else column.lower()
            return {"posts": Kind.ONSET, "value": onset}

        st.caption(f"{wording.ONSET_NOTE} {CLICK}")
        _show_by_effect("Time to onset", table_rows.onset_rows(onsets), began)
    else:
        st.info("Nobody says how soon it began.")
    st.caption(literal(wording.detail_accuracy("dose", "onset")))


def show_outcomes(project: Project, summary: DrugSummary) -> None:
    st.subheader("Did it help the illness?", anchor=False)
    if outcomes := evidence.drug_outcomes(project, summary.cohort):
        posts = [{"posts": Kind.OUTCOME, "value": row.outcome} for row in outcomes]
        bars = {"Share who say so": [row.share for row in outcomes]}
        with st.container(width=NARROW):
            rows = table_rows.outcome_rows(outcomes)
            show_table("Effect on the illness", rows, lambda row, _: posts[row], bars)
        if warning := wording.outcome_note(outcomes):
            st.warning(warning)
    else:
        st.info("No taker says what it did for their illness.")
    st.subheader("Who stops, and what passes", anchor=False)
    if summary.takers:
        st.caption(f"{wording.course_note(summary)} {CLICK}")
    if effects := table_rows.with_a_course(evidence.drug_effects(project, summary.cohort)):
        with st.container(width=NARROW):
            _show_by_effect("The course of each side effect", table_rows.course_rows(effects))
    st.caption(literal(wording.detail_accuracy("outcome", "passed", "stopped", "serious")))


def show_coping(project: Project, summary: DrugSummary) -> None:
    st.caption(f"{wording.COPING_NOTE} {CLICK}")
    effect = _show_effect_choice(project, summary.cohort)
    if not (shown := evidence.drug_coping(project, summary.cohort, effect)):
        st.info("No coping strategy was found for this. Mark some in the threads.")
        return

    def posts(row: int, column: str) -> dict[str, Any]:
        kinds = {"Used by": Kind.USED, "Helped": Kind.HELPED, "Did not help": Kind.NOT_HELPED}
        kind = kinds.get(column, Kind.COPING)
        return {"posts": kind, "effect": shown[row].effect, "value": shown[row].name}

    if warning := wording.coping_note(shown):
        st.warning(warning)
    bars = {"Share helped": [row.helped_share for row in shown]}
    _show_by_effect("Coping strategies", table_rows.coping_rows(shown), posts, bars)


def show_disproportion(project: Project, summary: DrugSummary) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.caption(
            "Among members who report any side effect: is this one reported more often here than "
            f"for the forum's other drugs? {CLICK}"
        )
        minimum = show_minimum()
    if not evidence.has_comparator(project, summary.cohort):
        st.warning(wording.NO_COMPARATOR)
    effects = evidence.drug_effects(project, summary.cohort, minimum=minimum)
    if compared := table_rows.strongest_first(effects):
        bars = {"IC": [row.disproportion.ic for row in compared if row.disproportion]}
        rows = table_rows.disproportion_rows(compared)
        _show_by_effect("Effects against other drugs", rows, None, bars)
    else:
        needed = counted(minimum, "member")
        st.info(f"This needs an effect that {needed} or more report, and reports for other drugs.")
    link("signals", "Review the signals of all drugs", icon=":material/flag:")


def show_over_time(project: Project, summary: DrugSummary) -> None:
    effect = _show_effect_choice(project, summary.cohort)
    periods = evidence.reports_over_time(project, summary.cohort, effect)
    if not periods:
        st.info("The posts about this drug have no dates. An import can map a created_at column.")
        return
    st.caption(f"A member counts in every period in which they posted. {CLICK}")
    show_periods(periods, effect)


def show_predicted(project: Project, summary: DrugSummary) -> None:
    predictions = drug_predictions(project, summary.cohort)
    if not predictions:
        st.info(
            "NEAT expects nothing of this drug's threads that it does not expect of the others."
        )
        link("models", "See the models", icon=":material/monitoring:")
        return
    threads = counted(predictions[0].out_of, "thread")
    st.caption(
        f"{wording.PREDICTION_NOTE} It read {threads} about this drug. Click a row for them."
    )
    _show_by_effect(
        "Predicted side effects",
        table_rows.prediction_rows(predictions, summary.reference_built_in),
        lambda _, column: {} if column == "Stated by" else {"posts": PREDICTED},
    )


def show_comparison(project: Project, summary: DrugSummary) -> None:
    toolbar = st.container(horizontal=True, vertical_alignment="bottom")
    with toolbar:
        _show_second_choice(project, summary.cohort)
    if not (name := st.query_params.get("other")):
        st.caption("Choose another drug, class or brand, or this drug again and then filter it.")
        return
    cohorts.show_active_filters(cohorts.OTHER)
    try:
        with toolbar:
            filters = cohorts.filters_in_url(cohorts.OTHER)
            cohorts.show_filter_menu(project, find_cohort(project, name, **filters), cohorts.OTHER)
        first, second = cohorts.sides_in_url(project)
        compared = evidence.compare_drugs(project, first, second)
    except NeatError as error:
        show_error(error)
        return
    if not compared:
        st.info(literal(f"Nobody reports a side effect of {first.label} or of {second.label}."))
        return
    with toolbar:
        write = partial(write_comparison, project, first, second)
        show_table_downloads(f"{first.label}-and-{second.label}", write)
    rows = table_rows.comparison_rows(compared, first.label, second.label)
    shares = [title for title in rows[0] if title.startswith("Share, ")]

    def posts(row: int, column: str) -> dict[str, Any]:
        sides = dict(zip(list(rows[0])[1:5], (1, 1, 2, 2), strict=True))
        return {"side": sides.get(column, 1 if compared[row].members else 2)}

    st.caption(literal(f"{wording.comparison_note(compared, first.label, second.label)} {CLICK}"))
    bars = [[row.share for row in compared], [row.other_share for row in compared]]
    _show_by_effect("Two drugs side by side", rows, posts, dict(zip(shares, bars, strict=True)))


def _show_second_choice(project: Project, cohort: Cohort) -> None:
    brands = [] if cohort.is_class else cohort_choices(project, cohort, "brand")

    def choose(name: str | None) -> None:
        filters: dict[str, Any] = cohorts.no_filters(cohorts.OTHER)
        set_in_url(other=name, **filters | {"other_brand": name if name in brands else None})

    other = st.query_params.get("other")
    options = {brand: brand for brand in brands if brand != cohort.brand}
    options |= cohorts.drug_options(project) | {cohort.name: f"{cohort.name}, filtered"}
    if other and other not in options:
        options[other] = other
    cohorts.show_drug_choice("Compare with", options, **in_url("other", other, choose))


VIEWS = {
    "Reported": show_effects,
    CHECK: show_check,
    "Dose and onset": show_dose_and_onset,
    "Outcomes": show_outcomes,
    "What helps": show_coping,
    "Against other drugs": show_disproportion,
    "Over time": show_over_time,
    "Side by side": show_comparison,
    "NEAT predicts": show_predicted,
}
