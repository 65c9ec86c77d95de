"""The discovery model on the Models screen: the one in use, and its evaluations."""

from typing import Any, NamedTuple

import streamlit as st

from neat.discovery import variants
from neat.discovery.evaluation.tables import TABLES
from neat.discovery.highlights import WeightedSpan
from neat.evidence.wording import counted
from neat.workflows.discovery_results import DiscoveryStatus, discovery_status, latest_evaluation
from neat.workflows.posts import load_posts
from neat.workflows.project import Project, Role
from neat.workflows.status import is_synthetic
from pages.widgets.discovery.members import show_missing_model
from pages.widgets.discovery.text import show_marked
from pages.widgets.job_status import job_button, needs_attention
from pages.widgets.links import link
from pages.widgets.session import current_project
from pages.widgets.text import day, literal
from pages.widgets.view_switch import view_switch

TRAIN = "neat.workflows.train_discovery:train_discovery"
DISCOVERY = "neat.workflows.evaluate_discovery:evaluate_discovery"


class EvaluationChoice(NamedTuple):
    name: str
    question: str
    task: str
    choices: tuple[str, ...]  # of further models, or of encoders
    tables: str


EXTRA_MODELS = (*list(variants.DEFAULTS)[1:], *variants.NETWORKS, variants.SHUFFLED)
EVALUATIONS = {
    "Unseen drugs": EvaluationChoice(
        "drug",
        "Can it predict the side effects of a drug it never saw? Each of the most discussed drugs "
        "is held out in turn.",
        DISCOVERY,
        EXTRA_MODELS,
        "discovery",
    ),
    "Unseen threads": EvaluationChoice(
        "thread",
        "Can it predict side effects in new threads about familiar drugs? This is the easier test.",
        DISCOVERY,
        EXTRA_MODELS,
        "discovery",
    ),
    "Ablation": EvaluationChoice(
        "ablation",
        "What do credibility (wpe), expertise (wpeu, ue) and attention (neat, ca) each add? It "
        "trains 60 networks an encoder, which can take an hour. A stopped run resumes.",
        "neat.workflows.evaluate_discovery:evaluate_ablation",
        variants.ENCODERS,
        "discovery",
    ),
    "Credibility": EvaluationChoice(
        "credibility",
        "Does credibility find members who invent effects, or who push one text from several "
        "accounts? And does it follow thanks?",
        "neat.workflows.discovery.evaluate_credibility:evaluate_credibility",
        variants.WEIGHTING[1:],
        "credibility",
    ),
    "Extraction": EvaluationChoice(
        "extraction",
        "Of the effects named in a thread about an unseen drug, can it pick out the listed ones?",
        "neat.workflows.discovery.evaluate_extraction:evaluate_extraction",
        variants.ATTENDING[1:],
        "extraction",
    ),
}


def render_discovery() -> None:
    project = current_project()
    status = discovery_status(project)
    if status.model is None:
        show_missing_model(project, status)
        return
    _model_in_use(project, status)
    title = view_switch({title: title for title in EVALUATIONS}, name="test", label="Test")
    _evaluation(project, title, EVALUATIONS[title])


def _model_in_use(project: Project, status: DiscoveryStatus) -> None:
    st.markdown(
        f"Expected side effects, attention and the learnt weights come from the model "
        f"**{status.model}**. On "
        f"{day(status.trained_at or 0)} it learned {counted(status.effects, 'effect')} of "
        f"{literal(status.reference)} from {counted(status.training_threads, 'thread')}. "
        + " ".join(status.notes)
    )
    if project.actor.may_act_as(Role.ADMIN):
        with st.expander("Train another model", needs_attention(project, TRAIN)):
            name = st.selectbox("Model", variants.TRAINABLE, width=260)
            st.caption(
                "The others are the paper's variants, which need a far larger forum. One with "
                "cluster attention, such as cnn-neat, adds an Attention tab to Clusters."
            )
            job_button("Train and use it", "Training NEAT", TRAIN, model=name)


def _evaluation(project: Project, title: str, test: EvaluationChoice) -> None:
    st.markdown(test.question)
    found = latest_evaluation(project, test.name)
    if found:
        if not found["current"]:
            st.warning("The posts or the reference have changed since this run.")
        if is_synthetic(project):
            st.caption("This forum is synthetic. Its figures say nothing about real posts.")
        _show_result(project, test, found)
    with st.container(border=True):
        arguments = _arguments(test)
        label = "Run again" if found else "Run the test"
        job_button(label, f"Test: {title.lower()}", test.task, primary=not found, **arguments)


def _arguments(test: EvaluationChoice) -> dict[str, Any]:
    if test.choices == variants.ENCODERS:
        return {"encoders": st.multiselect("Encoders", test.choices, "cnn", width=420) or ["cnn"]}
    models = st.multiselect(
        "Also test", test.choices, placeholder="Other variants", key=test.name, width=420
    )
    return {"models": models} | ({"split": test.name} if test.task == DISCOVERY else {})


def _show_result(project: Project, test: EvaluationChoice, found: dict[str, Any]) -> None:
    for note in found.get("notes", ()):
        st.info(note)
    for title, rows, note, detail in TABLES[test.tables](found):
        with st.expander(title) if detail else st.container():
            if not detail:
                st.markdown(f"**{title}**")
            _table(rows)
            if note:
                st.caption(literal(note))
    if "examples" in found:
        _side_by_side(project, found)
    st.caption(f"Run on {day(found['finished_at'])}.")


def _side_by_side(project: Project, found: dict[str, Any]) -> None:
    posts = {p.id: p for p in load_posts(project, (e["post_id"] for e in found["examples"]))}
    examples = [example for example in found["examples"] if example["post_id"] in posts]
    if not examples:
        return
    titles = [f"{e['drug']}: {posts[e['post_id']].text[:70]}" for e in examples]
    number = st.selectbox("Side by side", range(len(examples)), format_func=titles.__getitem__)
    example = examples[number]
    post, effects = posts[example["post_id"]], example["effects"]
    marks = [WeightedSpan(start, end, 0.6) for each in effects for start, end in each["words"]]
    show_marked(post.text, marks)
    label = "The table is about its whole thread"
    link("threads", label, icon=":material/chat:", thread=post.thread_id, post=post.id)
    _table(
        {"Effect": effect["effect"], "Listed": "yes" if effect["listed"] else "no"}
        | {
            method: ("✓ right" if effect["listed"] else "✗ wrong") * (method in effect["methods"])
            for method in found["methods"]
        }
        for effect in effects
    )


def _table(rows: Any) -> None:
    st.dataframe(list(rows), hide_index=True, placeholder="–", height="content")
