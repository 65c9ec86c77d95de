"""Puts the thread view on a page. It fetches and saves through routes, without reruns."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from neat.annotation.span_labels import SPAN_LABELS
from neat.plain_data import plain
from neat.text.mention_record import UNCODED
from neat.workflows.access.credentials import digest
from neat.workflows.discovery_results import scoring_model
from neat.workflows.labels import list_targets
from neat.workflows.project import Project, Role
from neat.workflows.queue import QueueOptions
from neat.workflows.review import CaseKind
from neat.workflows.study import span_guideline
from pages.widgets.session import current_project

# Streamlit runs this from a blob, where only a full address can be imported.
_LOADER = """
const { default: mount } = await import(`${location.origin}/widgets/mount.js`);
export default mount;
"""
_WAITING = '<p class="neat-loading" role="status">Loading the posts…</p>'


def show_thread(
    thread_id: int, *, focus_post: int | None = None, search_words: Sequence[str] = ()
) -> None:
    """A thread for reading, scrolled to `focus_post` if there is one."""
    project = current_project()
    _mount(
        "reader",
        thread=thread_id,
        focus=focus_post,
        words=search_words,
        layers=["mentions", *(["attention"] if scoring_model(project) else []), "spans"],
        may_label=project.actor.may_act_as(Role.ANNOTATOR),
        is_admin=project.actor.may_act_as(Role.ADMIN),
    )


def show_check_desk(drug: str, *, ruling: bool, results: str) -> None:
    """The members of a drug's check, one after another. `results` is where to go afterwards."""
    _mount("check", drug=drug, ruling=ruling, results=results, owner=_owner(current_project()))


def show_workbench(options: QueueOptions, *, post_id: int | None = None) -> None:
    """The labelling loop, starting at `post_id` if there is one."""
    project = current_project()
    settings = {"owner": _owner(project), "span_guideline": span_guideline(project)}
    _mount("workbench", options=options, post=post_id, uncoded=UNCODED, **settings)


def show_cases(kind: CaseKind, *, post_id: int | None = None) -> None:
    """Posts to review, from `post_id` on, each with everybody's work side by side."""
    project = current_project()
    _mount(
        "review",
        kind=kind,
        post=post_id,
        targets=[{"name": each.name, "title": each.title} for each in list_targets(project)],
        may_decide=project.actor.may_act_as(Role.ADMIN),
        owner=_owner(project),
    )


def _owner(project: Project) -> str:
    """Names unsaved work in the browser, which must never pass to another person or project."""
    return digest(f"{project.folder}\n{project.actor.name}")[:16]


def _mount(screen: str, **settings: Any) -> None:
    # Without a shadow root, text selection works alike in all browsers.
    view = st.components.v2.component(
        "thread_view", html=_WAITING, js=_LOADER, isolate_styles=False
    )
    data = plain({"screen": screen, "span_labels": SPAN_LABELS, **settings})
    view(key=screen, data=data)
