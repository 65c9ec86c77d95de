"""The discovery model on the Models screen: the one in use, and its evaluations."""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from neat.discovery import variants
from neat.workflows.discovery_results import DiscoveryStatus, discovery_status, latest_evaluation
from neat.workflows.jobs.control import latest_job
from neat.workflows.project import Project, Role
from neat.workflows.status import is_synthetic
from pages.widgets.discovery import tables
from pages.widgets.discovery.members import show_missing_model
from pages.widgets.job_status import job_button
from pages.widgets.session import current_project
from pages.widgets.text import counted, day, literal

TRAIN = "neat.workflows.train_discovery:train_discovery"
DISCOVERY = "neat.workflows.evaluate_discovery:evaluate_discovery"


class Evaluation(NamedTuple):
    name: str
    question: str
    task: str
    choices: tuple[str, ...]  # of further models, or of encoders
    show: Callable[[Project, dict[str, Any]], None]


EXTRA_MODELS = (*variants.NETWORKS, variants.SHUFFLED)
EVALUATIONS = {
    "Unseen drugs": Evaluation(
        "drug",
        "Can it predict the side effects of a drug it never saw? Each of the most discussed drugs "
        "is held out in turn.",
        DISCOVERY,
        EXTRA_MODELS,
        tables.show_discovery,
    ),
    "Unseen threads": Evaluation(
        "thread",
        "Can it predict side effects in new threads about familiar drugs? This is the easier test.",
        DISCOVERY,
        EXTRA_MODELS,
        tables.show_discovery,
    ),
    "Ablation": Evaluation(
        "ablation",
        "What do credibility (wpe), expertise (wpeu, ue) and attention (neat, ca) each add? It "
        "trains 60 networks an encoder, which can take an hour. A stopped run resumes.",
        "neat.workflows.evaluate_discovery:evaluate_ablation",
        variants.ENCODERS,
        tables.show_discovery,
    ),
    "Credibility": Evaluation(
        "credibility",
        "Does credibility follow thanks, and does it find members whose posts were swapped for "
        "posts about other drugs?",
        "neat.workflows.discovery.evaluate_credibility:evaluate_credibility",
        variants.WEIGHTING[1:],
        tables.show_credibility,
    ),
    "Extraction": Evaluation(
        "extraction",
        "Of the effects named in a thread about an unseen drug, can it pick out the listed ones?",
        "neat.workflows.discovery.evaluate_extraction:evaluate_extraction",
        variants.ATTENDING[1:],
        tables.show_extraction,
    ),
}


def render_discovery() -> None:
    project = current_project()
    status = discovery_status(project)
    if status.model is None:
        show_missing_model(project, status)
        return
    _model_in_use(project, status)
    title = st.segmented_control(
        "Test",
        list(EVALUATIONS),
        default=next(iter(EVALUATIONS)),
        required=True,
        key="test",
        bind="query-params",
        label_visibility="collapsed",
    )
    _evaluation(project, title, EVALUATIONS[title])


def _model_in_use(project: Project, status: DiscoveryStatus) -> None:
    st.markdown(
        f"Side effects, attention, credibility and clusters come from **{status.model}**. On "
        f"{day(status.trained_at or 0)} it learned {counted(status.effects, 'effect')} of "
        f"{literal(status.reference)} from {counted(status.training_threads, 'thread')}. "
        + " ".join(status.notes)
    )
    if project.actor.may_act_as(Role.ADMIN):
        training = (job := latest_job(project, TRAIN)) is not None and job.state != "done"
        with st.expander("Train another model", expanded=training):
            name = st.selectbox("Model", variants.TRAINABLE, width=260)
            st.caption("The others are the paper's variants. They need a far larger forum.")
            job_button("Train and use it", "Training NEAT", TRAIN, model=name)


def _evaluation(project: Project, title: str, test: Evaluation) -> None:
    st.markdown(test.question)
    found = latest_evaluation(project, test.name)
    if found:
        if not found["current"]:
            st.warning("The posts or the reference have changed since this run.")
        if is_synthetic(project):
            st.caption("This forum is synthetic. Its figures say nothing about real posts.")
        test.show(project, found)
    with st.container(border=True):
        arguments = _arguments(test)
        label = "Run again" if found else "Run the test"
        job_button(label, f"Test: {title.lower()}", test.task, primary=not found, **arguments)


def _arguments(test: Evaluation) -> dict[str, Any]:
    if test.choices == variants.ENCODERS:
        return {"encoders": st.multiselect("Encoders", test.choices, "cnn", width=420) or ["cnn"]}
    models = st.multiselect(
        "Also test", test.choices, placeholder="The paper's variants", key=test.name, width=420
    )
    return {"models": models} | ({"split": test.name} if test.task == DISCOVERY else {})
