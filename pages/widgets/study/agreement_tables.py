"""Agreement between annotators, each figure with its sample size and interval."""

import streamlit as st

from neat.annotation.agreement import Agreement, describe
from neat.annotation.span_labels import SPAN_LABELS
from neat.workflows.agreement import span_agreement, target_agreement
from neat.workflows.labels import list_targets
from neat.workflows.project import Project
from pages.widgets.search.filter_bar import in_url
from pages.widgets.text import literal

FEW_POSTS = 30
EXPLANATION = (
    "Answers count as they stood before a colleague's became visible. "
    "Kappa and alpha are 0 for agreement by chance and 1 for full agreement. They are undefined "
    "while everybody has given one and the same answer. In brackets: 95% intervals. "
    "For scale, Dirkson et al. (2020) report a kappa of 0.71 for side effects and 0.54 for coping."
)


def show_agreement(project: Project) -> None:
    unsure = st.query_params.get("unsure") == "true"
    found = {
        target: target_agreement(project, target.name, count_unsure=unsure)
        for target in list_targets(project)
    }
    st.subheader("Answers")
    if any(agreement.posts for agreement in found.values()):
        st.caption(EXPLANATION)
        rows = [_target_row(target.title, agreement) for target, agreement in found.items()]
        st.dataframe(rows, hide_index=True, alt="Agreement by target")
    else:
        st.info("Agreement needs posts that two people have answered with yes or no.")
    st.checkbox(
        "Count Unsure as a third answer, instead of leaving it out", **in_url("unsure", unsure)
    )
    for target, agreement in found.items():
        now = target_agreement(project, target.name, count_unsure=unsure, blind=False)
        if (now.posts, now.raw) != (agreement.posts, agreement.raw):
            st.caption(
                f"{literal(target.title)}: with the answers that were changed later, all agree "
                f"on {describe(now.raw, '.0%')}. That is not independent agreement."
            )
        if 0 < agreement.posts < FEW_POSTS:
            st.caption(
                f"{literal(target.title)} has too few shared posts for these figures to hold."
            )
        if agreement.pairs:
            with st.expander(f"{literal(target.title)}: each pair of people"):
                _pairs(agreement)
    _spans(project)


def _target_row(title: str, agreement: Agreement) -> dict[str, str | int]:
    return {
        "Target": title,
        "Shared posts": agreement.posts,
        "All agree": describe(agreement.raw, ".0%"),
        "Cohen's kappa, mean of pairs": describe(agreement.kappa),
        "Krippendorff's alpha": describe(agreement.alpha),
    }


def _pairs(agreement: Agreement) -> None:
    rows = [
        {
            "Person": pair.first,
            "And": pair.second,
            "Shared posts": pair.posts,
            "Agree": describe(pair.raw, ".0%"),
            "Cohen's kappa": describe(pair.kappa),
        }
        for pair in agreement.pairs
    ]
    st.dataframe(rows, hide_index=True, alt="Agreement by pair of people")


def _spans(project: Project) -> None:
    st.subheader("Spans")
    titles = {None: "All labels"} | {name: label.title for name, label in SPAN_LABELS.items()}
    rows = [
        {
            "Label": titles.get(found.label, found.label),
            "Shared posts": found.posts,
            "Spans": found.spans,
            "F1, same words": describe(found.exact),
            "F1, overlapping words": describe(found.overlapping),
        }
        for found in span_agreement(project)
    ]
    if not rows:
        st.info("Span agreement needs posts in which two people have marked spans.")
        return
    st.caption("F1 is the share of spans that the other person marked too, with the same label.")
    st.dataframe(rows, hide_index=True, alt="Agreement on spans")
