"""A thread's predicted side effects. Picking one shows the posts and words behind it."""

import streamlit as st

from neat.workflows.discovery.explanations import (
    PredictedEffect,
    SupportingPost,
    explain_prediction,
    predicted_effects,
)
from neat.workflows.discovery_results import discovery_status
from neat.workflows.project import Project
from pages.widgets.discovery.text import show_marked
from pages.widgets.links import link
from pages.widgets.search.post_filter import search_in_url
from pages.widgets.session import current_project
from pages.widgets.text import literal

FIRST_SHOWN = 10
ABOUT = (
    "NEAT reads the thread with the drug names hidden, and predicts which side effects the "
    "reference lists for its drugs. Nobody need have reported them here. Those most particular "
    "to this thread are shown at first."
)


@st.fragment
def show_predictions(thread_id: int) -> None:
    project = current_project()
    predicted = predicted_effects(project, thread_id)
    if not predicted:
        st.caption(literal(_why_none(project)))
        return
    predicted.sort(key=lambda found: found.prior - found.probability)
    picked = _picker(thread_id, {found.effect: found for found in predicted})
    if picked:
        with st.container(border=True):
            _explain(project, thread_id, picked)


def _why_none(project: Project) -> str:
    status = discovery_status(project)
    if status.model is None:
        return status.obstacle or "Predicted side effects appear once the analysis has run."
    return "No side effects are predicted: the last analysis found no drug in this thread."


def _picker(thread_id: int, predicted: dict[str, PredictedEffect]) -> PredictedEffect | None:
    names, in_url = list(predicted), st.query_params.get("predicted")
    everything = st.session_state.get(f"all-predicted-{thread_id}")
    shown = [n for rank, n in enumerate(names) if everything or rank < FIRST_SHOWN or n == in_url]
    key = f"predicted-{thread_id}"
    picked = st.pills(
        "Predicted side effects: pick one to see why",
        sorted(shown, key=lambda name: -predicted[name].probability),
        default=in_url if in_url in shown else None,
        format_func=lambda name: literal(f"{name} {predicted[name].probability:.0%}"),
        help=ABOUT,
        key=key,
        on_change=_remember,
        args=(key,),
    )
    if len(names) > FIRST_SHOWN:
        st.toggle(f"Show all {len(names)}", key=f"all-predicted-{thread_id}")
    return predicted.get(picked) if picked else None


def _remember(key: str) -> None:
    st.query_params.pop("predicted", None)
    if picked := st.session_state[key]:
        st.query_params["predicted"] = picked


def _explain(project: Project, thread_id: int, found: PredictedEffect) -> None:
    listed = {
        True: "It is listed for a drug in this thread",
        False: "It is not listed for any drug in this thread",
        None: "The reference lacks this thread's drugs",
    }[found.listed]
    reported = "somebody here reports it" if found.reported else "nobody here reports it"
    st.markdown(
        f"**{literal(found.effect.capitalize())}: {found.probability:.0%}**, against "
        f"{found.prior:.0%} without reading the thread. {listed}, and {reported}."
    )
    explanation = explain_prediction(project, thread_id, found.effect)
    if explanation.words:
        st.caption(f"Words that raise it most: {literal(', '.join(explanation.words))}")
    else:
        st.caption("No word raises it. It is predicted because so many drugs have it.")
    for support in explanation.posts:
        _show_post(thread_id, support)


def _show_post(thread_id: int, support: SupportingPost) -> None:
    facts = [
        support.post.author or "No author",
        f"credibility {support.credibility:.2f}" if support.credibility else "",
        "reports it" if support.reports_it else "",
    ]
    with st.container(gap=None):
        label = literal(" · ".join(filter(None, facts)))
        place = {"thread": thread_id, "post": support.post.id}
        kept = search_in_url() | {"predicted": st.query_params.get("predicted")}
        link("threads", label, icon=":material/chat:", **kept, **place)
        show_marked(support.post.text, support.highlights, excerpt=True)
