import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from neat.corpus.records import AnswerRecord
from neat.workflows import thread_structure as module
from neat.workflows.classifiers.embeddings import store_vectors
from neat.workflows.labels import get_target
from neat.workflows.scores import save_scores
from neat.workflows.thread_structure import structure_revision, thread_structure
from tests.support import add_posts


def add_threads(project):
    """Twenty interleaved threads of four posts: every other one is all yes, the rest all no."""
    posts = [
        {
            "text": "It gave me a rash." if number % 2 else "Is it sunny?",
            "thread_id": f"t{number % 20}",
            "answers": [AnswerRecord("adr", "yes" if number % 2 else "no")],
        }
        for number in range(80)
    ]
    add_posts(project, *posts, annotator="import")


def score_all(project, value):
    scores = np.append(np.nan, np.full(80, value))
    save_scores(project, get_target(project, "adr").id, scores, threshold=0.5, version=1, labels=0)


def test_finds_the_clustering_of_labels_before_any_analysis(project):
    add_threads(project)
    found = thread_structure(project, "adr")
    assert (found.threads, found.sampled) == (20, False)
    assert found.clustering.overall.value == 0.5
    assert (found.clustering.after_yes[0].value, found.clustering.after_yes[0].n) == (1, 30)
    by_name = {row.feature: row for row in found.correlations}
    assert by_name["DA question"].with_label.value == pytest.approx(-1)
    assert by_name["PrevLbl"].with_score is None
    assert "PrevSim" not in by_name
    assert thread_structure(project, "coping") is None
    assert thread_structure(project, "adr", predicted=True) is None


def test_uses_predictions_and_embeddings_once_they_exist(project, monkeypatch):
    add_threads(project)
    score_all(project, 0.9)
    before = structure_revision(project, "adr")
    score_all(project, 0.1)
    store_vectors(project, np.arange(1, 71), np.random.default_rng(0).normal(size=(70, 8)))
    monkeypatch.setattr(module, "SAMPLE_POSTS", 40)
    found = thread_structure(project, "adr", predicted=True)
    assert (found.threads, found.sampled, found.clustering.overall.value) == (10, True, 0)
    assert "PrevSim" in {row.feature for row in found.correlations}
    assert structure_revision(project, "adr") != before


def test_the_figures_say_what_is_missing_and_then_appear(project):
    def page(project):
        import streamlit as st

        from pages.widgets import links
        from pages.widgets.models.paper_figures import render_paper_figures

        st.navigation([links.page("threads")])
        render_paper_figures(project, "adr")

    app = AppTest.from_function(page, args=(project,), default_timeout=60).run()
    assert "No post is labelled" in app.info[0].value
    add_threads(project)
    assert len(app.run().get("plotly_chart")) == 4
    assert not app.exception
    assert "of 30 cases" in app.markdown[0].value
