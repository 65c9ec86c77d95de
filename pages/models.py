"""Models: how good the classifiers and NEAT are, and which ones are in use."""

import streamlit as st

from neat.evidence.wording import counted
from neat.workflows.labels import Target, list_targets
from neat.workflows.project import Project
from neat.workflows.relevance_report import ModelSummary, model_history
from neat.workflows.status import is_synthetic
from pages.widgets.discovery.panel import render_discovery
from pages.widgets.first_steps import has_posts
from pages.widgets.links import link
from pages.widgets.models import accuracy as relevance_accuracy
from pages.widgets.models import history as relevance_history
from pages.widgets.models import training as relevance_training
from pages.widgets.models.paper_figures import render_paper_figures
from pages.widgets.models.reader_panel import render_reader
from pages.widgets.search.filter_bar import in_url
from pages.widgets.session import current_project
from pages.widgets.tabs import show_open_tab
from pages.widgets.text import literal
from pages.widgets.view_switch import view_switch

VIEWS = (
    "Accuracy",
    "Threshold",
    "Likely mistakes",
    "Learning curve",
    "History",
    "Compare",
    "Threads",
)


def render() -> None:
    project = current_project()
    st.title("Models")
    if not has_posts(project):
        return
    views = {
        "Post classifiers": lambda: _classifiers(project),
        "Side-effect discovery": render_discovery,
        "Reader": render_reader,
    }
    show_open_tab(views, key="tab")


def _classifiers(project: Project) -> None:
    targets = {target.name: target for target in list_targets(project)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = _question(targets)
        view = view_switch({title: title for title in VIEWS})
    history = model_history(project, name)
    current = next((model for model in history if model.current), None)
    if current is None:
        _no_model(targets[name])
        return
    st.markdown(_description(targets[name], current))
    relevance_training.show_pin(targets[name], current)
    if current.labels and is_synthetic(project):
        st.caption("This forum is synthetic. Its figures say nothing about real posts.")
    _view(project, targets[name], view, history)


def _question(targets: dict[str, Target]) -> str:
    """Shown by title but kept in the URL by name, which binding the widget would not do."""
    name = next((n for n in targets if n == st.query_params.get("target")), next(iter(targets)))
    st.selectbox(
        "Question",
        list(targets),
        format_func=lambda each: targets[each].title,
        width=260,
        **in_url("target", name),
    )
    return name


def _view(project: Project, target: Target, view: str, history: list[ModelSummary]) -> None:
    current = next(model for model in history if model.current)
    match view:
        case "Threshold":
            relevance_accuracy.show_threshold(project, target)
        case "Likely mistakes":
            relevance_accuracy.show_mistakes(project, target)
        case "Learning curve":
            relevance_history.show_learning_curve(project, target, current)
        case "History":
            relevance_history.show_history(project, target, history)
        case "Compare":
            relevance_training.show_comparison(project, target, current)
        case "Threads":
            render_paper_figures(project, target.name)
        case _:
            relevance_accuracy.show_accuracy(project, target)


def _no_model(target: Target) -> None:
    if target.built_in:
        st.info("The first model is being trained. Come back in a moment.")
    else:
        st.info("This question gets a model as soon as it has one yes and one no.")
        link("annotate", "Label posts", icon=":material/edit_note:")


def _description(target: Target, model: ModelSummary) -> str:
    scored = (
        f"**{literal(target.title)}** is scored by model {model.version} ({literal(model.kind)})"
    )
    if not model.labels:
        return f"{scored}. With no labels yet, it goes by what the built-in reader found in a post."
    labels = f"{counted(model.labels, 'label')} ({model.positives:,} yes)"
    learned = f"{scored}, which learned from {labels}."
    if "context" not in model.settings:
        return learned
    inputs = {
        "the reader's findings": model.settings.get("reader"),
        "the post's words": True,
        "its meaning": model.encoder,
        "the posts around it": model.settings["context"],
    }
    return f"{learned} It weighs: {', '.join(name for name, used in inputs.items() if used)}."
