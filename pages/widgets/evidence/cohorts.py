"""Choosing a drug and the filters of a cohort. The URL is their only state."""

from datetime import date
from typing import Any

import streamlit as st

from neat.errors import NeatError
from neat.evidence.cohort import Cohort
from neat.workflows.drug_evidence import drug_names
from neat.workflows.evidence.cohorts import cohort_choices, compared_cohorts
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.project import Project
from neat.workflows.storage.post_index import post_index
from pages.widgets.search.filter_bar import EARLIEST, in_url, set_in_url
from pages.widgets.text import literal

CHOICES = ("brand", "board", "condition", "source")
DATES = {"since": "From", "until": "Until"}
OTHER = "other_"  # starts the parameters of a comparison's second side


def filters_in_url(prefix: str = "") -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name in (*CHOICES, *DATES):
        if value := st.query_params.get(prefix + name):
            found[name] = _day(value) if name in DATES else value
    return found


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise NeatError(f"{text[:40]!r} is not a date. Write it as 2024-01-31.") from None


def no_filters(prefix: str = "") -> dict[str, None]:
    return dict.fromkeys(prefix + name for name in (*CHOICES, *DATES))


def sides_in_url(project: Project) -> tuple[Cohort, Cohort]:
    names = st.query_params["drug"], st.query_params.get("other", "")
    return compared_cohorts(project, *names, filters_in_url(), filters_in_url(OTHER))


def drug_options(project: Project) -> dict[str, str]:
    """The forum's drugs and their classes. Labels hold the brands, so that typing one finds it."""
    vocabulary, labels, classes = project_vocabulary(project), {}, {}
    for drug in drug_names(project):
        known = vocabulary.drugs.get(drug)
        labels[drug] = drug
        if known and known.synonyms:
            labels[drug] += f" ({', '.join(known.synonyms)})"
        if known and (name := vocabulary.resolve_drug(known.drug_class)):
            classes[name] = f"{name} (class)"
    return labels | {name: label for name, label in classes.items() if name not in labels}


def show_drug_choice(label: str, options: dict[str, str], **keywords: Any) -> None:
    st.selectbox(
        label,
        list(options),
        index=None,
        format_func=lambda name: options.get(name, name),
        placeholder="Type a drug, a brand or a class",
        filter_mode="contains",
        width=300,
        **keywords,
    )


def show_filter_menu(project: Project, cohort: Cohort, prefix: str = "") -> None:
    label = "Filter the second" if prefix else "Filter"
    menu = st.popover(label, icon=":material/tune:", key=f"{prefix}filters", on_change="rerun")
    if not menu.open:  # listing the boards takes a pass over the drug's posts
        return
    chosen = filters_in_url(prefix)
    with menu:
        for name in CHOICES if cohort.drugs else CHOICES[1:]:
            options = cohort_choices(project, cohort, name)
            value = getattr(cohort, name) if name in chosen else None
            if value or len(options) > (name == "source"):
                options = list(dict.fromkeys([*options, *filter(None, [value])]))
                choice = in_url(prefix + name, value)
                st.selectbox(name.capitalize(), options, index=None, placeholder="Any", **choice)
        if post_index(project).has_dates:
            for column, (name, title) in zip(st.columns(2), DATES.items(), strict=True):
                column.date_input(title, None, EARLIEST, **in_url(prefix + name, chosen.get(name)))
        st.caption("A filter chooses posts, by what they name and by the export's columns.")


def show_active_filters(prefix: str = "") -> None:
    """A button for each filter, which takes it away."""
    titles = {**{name: f"{name.capitalize()}:" for name in CHOICES}, **DATES}
    if active := [name for name in titles if st.query_params.get(prefix + name)]:
        with st.container(horizontal=True, gap="xsmall"):
            for name in active:
                st.button(
                    literal(f"{titles[name]} {st.query_params[prefix + name]}"),
                    key=f"clear-{prefix}{name}",
                    icon=":material/close:",
                    on_click=set_in_url,
                    kwargs={prefix + name: None},
                )
