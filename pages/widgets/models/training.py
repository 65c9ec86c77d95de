"""Comparing kinds of classifier, and training one."""

from typing import Any

import streamlit as st

from neat.evidence.wording import counted
from neat.relevance.kinds import FAST, MODELS, TUNED
from neat.workflows.jobs.control import latest_job
from neat.workflows.labels import Target
from neat.workflows.project import Project, Role
from neat.workflows.relevance_report import ModelSummary, evaluation_table, latest_evaluation
from pages.widgets.job_status import job_button
from pages.widgets.links import link
from pages.widgets.session import current_project
from pages.widgets.text import day, literal

EVALUATE = "neat.workflows.evaluate_relevance:evaluate_relevance"
TRAIN = "neat.workflows.choose_relevance:train_relevance"
RESUME = "neat.workflows.choose_relevance:resume_retraining"


def show_pin(target: Target, model: ModelSummary) -> None:
    if model.pinned:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown("An admin chose this model, so **new labels do not retrain it**.")
            if current_project().actor.may_act_as(Role.ADMIN):
                job_button("Resume retraining", "Retraining", RESUME, target=target.name)


def show_comparison(project: Project, target: Target, model: ModelSummary) -> None:
    if found := latest_evaluation(project, target.name):
        _results(found)
    elif not model.labels and not model.pinned:
        st.info("Other models can be compared and trained once some posts are labelled.")
        link("annotate", "Label posts")
        return
    compare, train = st.columns(2, border=True)
    with compare:
        st.markdown("**Compare on your labels**")
        names = st.multiselect("Models", MODELS, default=[FAST, "svm-emb"])
        st.caption(
            "Ten folds by thread. Models that fine-tune can take hours; a stopped run resumes."
        )
        job_button("Compare", "Comparing classifiers", EVALUATE, target=target.name, models=names)
    with train:
        _training(project, target)


def _training(project: Project, target: Target) -> None:
    st.markdown("**Train another model**")
    name = st.selectbox("Model", MODELS, index=list(MODELS).index(TUNED))
    st.caption(MODELS[name])
    if not project.actor.may_act_as(Role.ADMIN):
        st.caption("An admin can train it.")
        return
    job_button("Train", "Training the classifier", TRAIN, target=target.name, model=name)
    job = latest_job(project, TRAIN)
    if job and job.state == "done" and (outcome := (job.result or {}).get(target.name)):
        st.info(literal(outcome["message"]))


def _results(found: dict[str, Any]) -> None:
    if not found["current"]:
        st.warning("The posts, the labels or the reader have changed since this comparison began.")
    st.dataframe(evaluation_table(found), hide_index=True, placeholder="–")
    when = f", on {day(found['finished_at'])}" if "finished_at" in found else ""
    st.caption(
        f"Means of {found['folds']} folds over {counted(found['labels'], 'label')} "
        f"({found['positives']:,} yes){when}. A p above 0.05 (Wilcoxon) "
        "means that the difference may be chance. The labels need not be a random sample."
    )
