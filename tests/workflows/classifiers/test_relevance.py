from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from db.imports import renew_revision
from neat.errors import ForbiddenError, NeatError
from neat.progress import silent
from neat.relevance import kinds
from neat.workflows import evaluate_relevance
from neat.workflows.annotating import answer_post
from neat.workflows.choose_relevance import restore_relevance, resume_retraining, train_relevance
from neat.workflows.classifiers import embed_posts, inputs, retraining
from neat.workflows.classifiers.embed_posts import update_embeddings
from neat.workflows.classifiers.embeddings import (
    BLOCK,
    StoredVectors,
    store_vectors,
    stored_vectors,
    vector_folder,
)
from neat.workflows.classifiers.explain import learning_curve, telling_sentence
from neat.workflows.classifiers.models import classifiers, set_threshold
from neat.workflows.classifiers.retraining import read_and_rescore, update_relevance
from neat.workflows.erasure.post_removal import remove_posts
from neat.workflows.jobs.control import CancelledError
from neat.workflows.labelling.preselection import experience_threads
from neat.workflows.labelling.simulate import simulate
from neat.workflows.labels import get_target
from neat.workflows.project import Actor, Role
from neat.workflows.reading import find_mentions
from neat.workflows.reading.find_mentions import update_mentions
from neat.workflows.reading.state import reader_chances
from neat.workflows.relevance_report import (
    held_out_labels,
    label_outlook,
    model_history,
    threshold_for,
)
from neat.workflows.storage.model_store import SavedModel
from tests.relevance_support import TEXTS, label_pets, scores_of, stop_after
from tests.support import add_posts, neat_json, run_neat

ALL = range(1, len(TEXTS) + 1)


def separates(project, post_ids=ALL):
    scores = scores_of(project)
    return all((scores.values[post] >= scores.threshold) == post % 2 for post in post_ids)


def test_starter_examples_score_before_any_label_or_embedding(project):
    update_relevance(project)
    add_posts(project, "Metformin gave me awful diarrhea", "Lovely weather today", "")
    update_relevance(project)
    scores = scores_of(project, "adr")
    assert (scores.values[1:] >= scores.threshold).tolist() == [True, False, False]
    assert scores.labels == 0


def test_scores_follow_the_reader_even_before_it_has_finished(project, monkeypatch):
    monkeypatch.setattr(find_mentions, "POSTS_A_BATCH", 1)
    monkeypatch.setattr(retraining, "FIRST_ROUND_SECONDS", 0)
    add_posts(project, "Metformin gave me nausea.", "Hi. Zoloft gave me headaches.", "Nice day")
    with pytest.raises(CancelledError):
        read_and_rescore(project, stop_after(2, find_mentions.READING))
    chances = reader_chances(project)[:, 0]
    assert np.isclose(scores_of(project, "adr").values, chances, atol=0.002).sum() >= 1
    read_and_rescore(project)
    scores = scores_of(project, "adr")
    assert scores.values[1:3] == pytest.approx(chances[1:3], abs=0.002)
    assert (scores.values[1:] >= scores.threshold).tolist() == [True, True, False]
    assert telling_sentence(project, "adr", 2) == (4, 29)


def test_cross_validation_gets_the_readers_findings_unless_it_learned_them(project, monkeypatch):
    add_posts(project, *(f"Day {n}. Metformin gave me nausea." for n in range(5)), *"abcde")
    for post in range(1, 11):
        answer_post(project, post, {"adr": post <= 5})
    posts, _ = evaluate_relevance.prepare_labelled_threads(
        project, get_target(project, "adr"), silent
    )
    assert posts.chances.tolist() == reader_chances(project)[1:, 0].tolist()
    assert posts.chances[:5].min() > 0
    tuned = SavedModel(1, {"threads": [posts.threads[0]]}, project.folder)
    monkeypatch.setattr(inputs, "tuned_reader", lambda _: tuned)
    chances = inputs.StoredPosts(project, get_target(project, "adr")).chances
    assert np.flatnonzero(np.isnan(chances[1:])).tolist() == [0]


def test_a_model_of_the_first_release_is_fitted_again_on_its_own_labels(pets):
    label_pets(pets, range(1, 49))
    update_relevance(pets)
    store = classifiers(pets, get_target(pets, "pets"))
    model = store.current()
    arrays = {name: array for name, array in model.arrays().items() if "blend" not in name}
    card = {name: value for name, value in model.card.items() if name != "format"}
    store.replace(model, card, arrays | {"calibration": np.zeros((2, 19), np.float32)})
    label_pets(pets, ALL, wrongly=True)
    update_relevance(pets)
    restore_relevance(pets, "pets", 1)
    assert (scores_of(pets).version, scores_of(pets).labels) == (1, 48)
    assert separates(pets)


def test_the_learning_curve_ends_at_the_models_own_figures(pets):
    label_pets(pets, ALL)
    update_relevance(pets)
    curve, model = learning_curve(pets, "pets"), model_history(pets, "pets")[0]
    assert len(curve) == 4
    assert curve[len(ALL)].accuracy(model.threshold) == model.all_labels
    assert {each.accuracy(0.5).baseline_f1 for each in curve.values()} == {
        model.all_labels.baseline_f1
    }
    assert label_outlook(curve, model.threshold).startswith("More labels are unlikely to help")
    guessing = replace(curve[len(ALL)], scores=np.full(len(ALL), 0.6))
    assert label_outlook(curve | {119: guessing}, 0.5).startswith("More labels are likely to help")
    few = {size: each.only(np.arange(30)) for size, each in curve.items()}
    assert "takes 20 of each" in label_outlook(few, 0.5)


def test_a_new_target_scores_once_it_has_both_answers(pets):
    label_pets(pets, [1, 3])
    update_relevance(pets)
    assert scores_of(pets) is None
    label_pets(pets, [2])
    update_relevance(pets)
    assert np.isfinite(scores_of(pets).values[1:]).all()


def test_labels_retrain_their_own_target_and_only_once(pets):
    update_relevance(pets)
    label_pets(pets, range(1, 49))
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(update_relevance, [pets, pets]))
    assert separates(pets)
    assert (scores_of(pets).version, scores_of(pets, "adr").version) == (1, 1)


def test_new_posts_are_scored_by_the_same_model_from_their_words(pets):
    label_pets(pets, range(1, 49))
    update_relevance(pets)
    add_posts(pets, "That dog barks", "That car rattles", source="other")
    update_relevance(pets)
    scores = scores_of(pets)
    assert scores.version == 1
    assert scores.values[-2] > 0.5 > scores.values[-1]
    answer_post(pets, len(TEXTS) + 1, {"pets": True})
    update_relevance(pets)
    assert stored_vectors(pets).present[-2:].tolist() == [True, False]


def test_a_removed_post_loses_its_score_and_vector(pets):
    update_relevance(pets)
    with pets.store.write() as connection:
        remove_posts(connection, [5])
        renew_revision(connection)
    update_embeddings(pets)
    update_relevance(pets)
    assert np.isnan(scores_of(pets, "adr").values[5])
    assert not stored_vectors(pets).rows(np.array([5])).any()


def test_embedding_takes_labelled_and_likely_posts_first_and_resumes(project, monkeypatch):
    monkeypatch.setattr(embed_posts, "BATCH", 2)
    add_posts(project, "Hello", "Nice day", "Zoloft gave me bad nausea", "See you", "Bye")
    answer_post(project, 4, {"adr": False})
    update_relevance(project)
    with pytest.raises(CancelledError):
        update_embeddings(project, stop_after(2, embed_posts.STEP))
    assert np.flatnonzero(stored_vectors(project).present).tolist() == [3, 4]
    update_embeddings(project)
    assert stored_vectors(project).present[1:].all()


def test_vectors_come_back_across_blocks(project):
    post_ids = np.array([2 * BLOCK + 1, 3, BLOCK - 1])
    rows = np.random.default_rng(0).uniform(-1, 1, (3, 6)).astype(np.float32)
    store_vectors(project, post_ids, rows)
    stored = StoredVectors(vector_folder(project), 2 * BLOCK + 2)
    assert stored.rows(post_ids) == pytest.approx(rows, abs=0.005)
    assert stored.times(np.ones(6, np.float32))[post_ids] == pytest.approx(rows.sum(1), abs=0.03)
    assert not stored.rows(np.array([BLOCK, 9 * BLOCK])).any()


def test_a_restored_model_stays_until_retraining_resumes(pets):
    label_pets(pets, range(1, 49))
    update_relevance(pets)
    good = scores_of(pets).values
    label_pets(pets, ALL, wrongly=True)
    update_relevance(pets)
    restore_relevance(pets, "pets", 1)
    label_pets(pets, [1])
    update_relevance(pets)
    assert scores_of(pets).values == pytest.approx(good, nan_ok=True)
    resume_retraining(pets, "pets")
    assert scores_of(pets).version == 3
    with pytest.raises(NeatError, match="kept ones are: 1, 2, 3"):
        restore_relevance(pets, "pets", 9)


def test_history_thins_out_but_keeps_early_models(pets):
    label_pets(pets, range(1, 9))
    update_relevance(pets)
    label_pets(pets, range(9, 100))
    for post in range(100, 112):
        label_pets(pets, [post])
        update_relevance(pets)
    sizes = [model.labels for model in model_history(pets, "pets")]
    assert (sizes[0], sizes[-1]) == (111, 8)
    assert len(sizes) <= 7


def test_a_chosen_threshold_outlasts_retraining(pets):
    label_pets(pets, range(1, 49))
    update_relevance(pets)
    set_threshold(pets, "pets", 0.9)
    assert scores_of(pets).threshold == 0.9
    label_pets(pets, [49])
    update_relevance(pets)
    assert scores_of(pets).threshold == 0.9
    assert (
        held_out_labels(pets, "pets").accuracy(threshold_for(pets, "pets", recall=1)).recall.value
        == 1
    )
    set_threshold(pets, "pets", None)
    assert scores_of(pets).threshold <= 0.5
    with pytest.raises(NeatError, match="between 0 and 1"):
        set_threshold(pets, "pets", float("nan"))


def test_only_admins_change_the_model_in_use(pets):
    annotator = pets.acting_as(Actor("sam", Role.ANNOTATOR))
    for change, arguments in [
        (train_relevance, ()),
        (restore_relevance, ("adr", 1)),
        (resume_retraining, ("adr",)),
        (set_threshold, ("adr", 0.4)),
    ]:
        with pytest.raises(ForbiddenError):
            change(annotator, *arguments)


def test_accuracy_counts_random_picks_apart_and_finds_a_slip(pets):
    label_pets(pets, range(1, 21), picked_by="audit")
    label_pets(pets, range(21, 120), picked_by="uncertain")
    label_pets(pets, [120], wrongly=True)
    update_relevance(pets)
    model = model_history(pets, "pets")[0]
    assert (model.audit.posts, model.all_labels.posts) == (20, 120)
    assert held_out_labels(pets, "pets").suspects().post_ids.tolist() == [120]


def test_a_tuned_model_is_used_only_if_it_wins_and_keeps_learning(pets, monkeypatch):
    monkeypatch.setattr(kinds, "TUNING", {"epochs": 2, "frozen_layers": 11})
    monkeypatch.setattr("neat.workflows.classifiers.tuning.clearly_better", lambda *_: False)
    label_pets(pets, range(1, 101))
    outcomes = train_relevance(pets, "tuned")
    assert not any(outcome.changed for outcome in outcomes.values())
    assert model_history(pets, "pets")[0].kind == "fast"
    assert train_relevance(pets, "tuned", target="pets", force=True)["pets"].changed
    label_pets(pets, [101])
    update_relevance(pets)
    current = model_history(pets, "pets")[0]
    assert (current.kind, current.labels) == ("tuned", 101)
    assert len(held_out_labels(pets, "pets").post_ids) < 30
    assert separates(pets)


def test_a_paper_model_scores_new_posts_and_is_not_retrained(pets):
    label_pets(pets, range(1, 73))
    train_relevance(pets, "svm-emb")
    add_posts(pets, "My dog is asleep", "My car is red", source="other")
    label_pets(pets, [73])
    update_embeddings(pets)
    update_relevance(pets)
    assert model_history(pets, "pets")[0].kind == "svm-emb"
    assert separates(pets, [121, 122])


def test_a_paper_model_scores_an_import_of_only_empty_posts(pets):
    label_pets(pets, range(1, 41))
    train_relevance(pets, "svm-emb", target="pets")
    add_posts(pets, "", source="other")
    update_embeddings(pets)
    assert scores_of(pets).values[len(TEXTS) + 1] == 0


def test_a_forum_without_any_text_is_scored(project):
    add_posts(project, "", "")
    train_relevance(project)
    assert scores_of(project, "adr").values[1:].tolist() == [0, 0]


def test_the_simulation_finds_more_with_find_than_at_random(pets):
    label_pets(pets, ALL)
    found = simulate(pets, strategies=["find", "random"], labels=50, runs=1, stopping=True)
    assert found.strategies["find"][-1].found > found.strategies["random"][-1].found + 0.15
    assert found.stopping[0].found >= 0.95


def test_the_telling_sentence_is_the_report_and_never_a_quote(pets):
    text = "> Lipitor gave me cramps\nHi 🙂. Zoloft gave me headaches. See you on Monday."
    add_posts(pets, text, source="other")
    update_relevance(pets)
    start, end = telling_sentence(pets, "adr", len(TEXTS) + 1)
    assert text[start:end] == "Zoloft gave me headaches."


def test_preselection_needs_a_drug_and_personal_posts(project):
    add_posts(project, "I took metformin", "Metformin is a biguanide", "I took a walk")
    update_mentions(project)
    assert experience_threads(project).tolist() == [1]


def test_the_commands(pets):
    label_pets(pets, range(1, 61))
    found = neat_json(pets.folder, "evaluate", "relevance", "--target", "pets")
    assert {"f1", "precision", "recall"} <= set(found["models"]["fast"])
    assert "60 labels" in run_neat(pets.folder, "train", "relevance").stdout
    assert "60" in neat_json(pets.folder, "classifier", "curve", "--target", "pets")["curve"]
    assert "in use" in run_neat(pets.folder, "classifier", "history", "--target", "pets").stdout
    assert neat_json(pets.folder, "classifier", "threshold", 0.7)["threshold"] == 0.7
