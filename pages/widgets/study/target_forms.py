"""Adding, renaming and retiring targets, and editing guidelines."""

import re
from collections.abc import Callable

import streamlit as st

from neat.workflows import study
from neat.workflows.labels import Target, list_targets
from neat.workflows.project import Project
from pages.widgets.study.shared_form import SharedForm
from pages.widgets.text import literal, showing_errors

GUIDELINE_HELP = "Plain text. Its first line is the question that annotators see."
NAME_HELP = "Letters, digits, hyphens and underscores."


def show_targets(project: Project) -> None:
    with st.container(width=760):
        st.caption(
            "A target is a yes-or-no question about posts. Renaming or retiring loses nothing."
        )
        for number, target in enumerate(list_targets(project, retired=True)):
            heading = literal(target.title) + (" (retired)" if target.retired else "")
            with st.expander(heading, expanded=number == 0):
                _edit(project, target)
        with st.expander("How to mark spans"):
            _edit_span_guideline(project)
        with st.expander("Add a target", icon=":material/add:"):
            _add(project)


def _fields(title: str = "", name: str = "", guideline: str = "") -> tuple[str, str, str]:
    left, right = st.columns(2)
    return (
        left.text_input("Title on screen", title, max_chars=study.MAX_TITLE),
        right.text_input("Name in commands and exports", name, help=NAME_HELP).strip(),
        st.text_area("Guideline", guideline, height="content", help=GUIDELINE_HELP),
    )


def _edit(project: Project, target: Target) -> None:
    def save() -> None:
        form.check_unchanged()
        study.edit_target(project, target.name, new_name=name, title=title, guideline=guideline)

    form = SharedForm(f"target-{target.id}", target.title, target.name, study.guideline_of(target))
    with st.form(form.key, border=False):
        title, name, guideline = _fields(*form.opened_with)
        with st.container(horizontal=True):
            saving = form.save_button()
            switching = st.form_submit_button("Bring back" if target.retired else "Retire")
    if saving:
        _apply("Saved.", save)
    elif switching and target.retired:
        _apply("It is asked again.", lambda: study.restore_target(project, target.name))
    elif switching:
        _apply("Retired. Its answers stay.", lambda: study.retire_target(project, target.name))


def _edit_span_guideline(project: Project) -> None:
    def save() -> None:
        form.check_unchanged()
        study.set_span_guideline(project, text)

    form = SharedForm("span-guideline", study.span_guideline(project))
    with st.form(form.key, border=False):
        text = st.text_area("Guideline", form.opened_with[0], height="content")
        if form.save_button():
            _apply("Saved the guideline.", save)


def _add(project: Project) -> None:
    # The key changes with each new target, which empties the form.
    with st.form(f"add-{len(list_targets(project, retired=True))}", border=False):
        title, name, guideline = _fields()
        name = name or "_".join(re.findall(r"\w+", title.lower()))
        if st.form_submit_button("Add", type="primary"):
            _apply(
                "Added.", lambda: study.add_target(project, name, title=title, guideline=guideline)
            )


def _apply(message: str, change: Callable[[], object]) -> None:
    with showing_errors():
        change()
        st.toast(message)
        st.rerun()
