import json
import shutil

import numpy as np
import pytest

from neat.errors import ForbiddenError, NeatError
from neat.progress import silent
from neat.workflows.discovery.evaluate_credibility import (
    MIXED_THANKS,
    NO_THANKS,
    evaluate_credibility,
)
from neat.workflows.discovery.evaluate_extraction import evaluate_extraction
from neat.workflows.discovery.explanations import reported_effects, thread_expectation
from neat.workflows.discovery_results import (
    cluster_names,
    discovery_state,
    discovery_status,
    latest_evaluation,
    member_results,
    post_attention,
    scoring_model,
    thread_predictions,
)
from neat.workflows.evaluate_discovery import evaluate_ablation, evaluate_discovery
from neat.workflows.export_tables import export_members
from neat.workflows.importing_history import list_imports, undo_import
from neat.workflows.knowledge import project_reference
from neat.workflows.member_ranking import member_statements, member_table, trait_posts
from neat.workflows.posts import find_post, load_posts
from neat.workflows.project import Actor, Role, open_project
from neat.workflows.reading.find_mentions import update_mentions
from neat.workflows.references import add_reference
from neat.workflows.storage.model_store import ModelStore
from neat.workflows.train_discovery import train_discovery, update_discovery
from tests.support import add_posts, neat_json, run_neat

TEXTS = {
    "metformin": "My sugar is better on metformin but it gave me diarrhea",
    "lisinopril": "Lisinopril lowered my pressure but it gave me a cough",
    "sertraline": "My mood lifted with sertraline but it gave me insomnia",
}


def posts_on_drugs(count=24, first=0, **fields):
    texts = list(TEXTS.values())
    return [
        {"text": texts[n % 3], "post_id": f"p{n}", "thread_id": f"t{n}", "author": f"a{n % 18}"}
        | fields
        for n in range(first, first + count)
    ]


def analyse(project):
    """The steps of the discovery stage."""
    steps = set()
    update_mentions(project, silent)
    update_discovery(project, lambda step, *_: steps.add(step.split()[0]))
    return steps


@pytest.fixture(scope="module")
def forum_folder(tmp_path_factory):
    opened = open_project(tmp_path_factory.mktemp("forum"), create=True)
    add_posts(opened, *posts_on_drugs())
    analyse(opened)
    opened.close()
    return opened.folder


@pytest.fixture
def forum(forum_folder, tmp_path):
    opened = open_project(shutil.copytree(forum_folder, tmp_path / "forum"))
    yield opened
    opened.close()


def test_a_thread_shows_its_reports_and_expects_only_what_is_unreported_and_unusual(forum):
    post = find_post(forum, "p1")
    (reported,) = reported_effects(forum, post.thread_id)
    assert reported[:3] == ("cough", 1, ["lisinopril"])
    ((start, end, _),) = post_attention(forum, [post.id])[post.id]
    assert "cough" in post.text[start:end] and reported.spans[post.id] == [(start, end, 1)]
    expected = thread_expectation(forum, post.thread_id)
    assert expected.family.name == "lisinopril" and expected.listed == [post.text[start:end]]
    for effect, probability, base_rate in expected.effects:
        assert effect != "cough" and probability > base_rate + 0.15
        assert project_reference(forum).is_listed("lisinopril", effect)
    found = thread_predictions(forum, range(30))
    assert not found.predicted[:, found.prior > 0.9].any()


def test_each_number_of_a_cluster_opens_the_posts_that_it_counts(forum):
    names = {"Metformin: diarrhea", "Lisinopril: cough", "Sertraline: insomnia"}
    assert set(cluster_names(forum).values()) == names
    for cluster in discovery_state(forum, "clusters")["clusters"]:
        for part in ("takes", "reports"):
            (trait,) = cluster[part]
            posts = trait_posts(forum, trait["name"], [cluster["number"]], taken=part == "takes")
            assert (
                len({post.member_id for post in load_posts(forum, posts)}) == trait["members"] == 6
            )


def test_new_members_and_threads_are_scored_without_training(forum, tmp_path):
    assert analyse(forum) == set()
    texts = {
        "good": TEXTS["lisinopril"],
        "odd": "Metformin gave me tinnitus.",
        "asker": "Where can I buy metformin?",
    }
    add_posts(
        forum, *({"text": t, "post_id": k, "thread_id": k, "author": k} for k, t in texts.items())
    )
    assert "Training" not in analyse(forum)
    good, odd, asker, old = (find_post(forum, key).member_id for key in (*texts, "p1"))
    table = member_table(forum)
    assert table.cluster[good] == table.cluster[old] > 0
    assert table.ranking()[-1] == odd and table.credibility[odd] < 1 < table.credibility[good]
    assert table.interval(asker) is None and member_results(forum)[asker].credibility is None
    (statement,) = member_statements(forum, odd)
    assert texts["odd"][statement.start : statement.end] == "tinnitus"
    assert (statement.drug, statement.others, statement.support) == ("metformin", 0, 0)
    assert thread_expectation(forum, find_post(forum, "good").thread_id)
    export_members(forum, tmp_path / "members.jsonl")
    rows = list(map(json.loads, (tmp_path / "members.jsonl").read_text().splitlines()))
    assert [row["credibility"] for row in rows if row["rated"] is False] == [1]


def test_a_forum_about_one_drug_has_credibility_but_no_clusters(project):
    add_posts(project, *posts_on_drugs(text=TEXTS["metformin"]))
    analyse(project)
    assert "same listed effects" in discovery_status(project).obstacle
    assert member_table(project).rated.sum() == 18 and not cluster_names(project)


def test_a_model_that_the_release_stored_is_trained_again(forum):
    card = scoring_model(forum).card
    del card["format"], card["parts"], card["families"]
    ModelStore(forum, "discovery").save(card, {"words": np.zeros(1)})
    assert "Training" in analyse(forum)
    assert thread_expectation(forum, 1)


def test_growth_a_new_reference_and_removed_posts_each_retrain_the_chosen_model(forum, tmp_path):
    train_discovery(forum, "lstm-vanilla")
    assert not post_attention(forum, range(30))
    assert np.isnan(member_table(forum).learnt_weight).all() and member_table(forum).rated.any()
    add_posts(forum, *posts_on_drugs(12, first=24))
    assert "Training" in analyse(forum)
    undo_import(forum, max(each.id for each in list_imports(forum)))
    assert "Training" in analyse(forum)
    table = tmp_path / "table.csv"
    table.write_text("drug,effect\nmetformin,rash\nlisinopril,tremor\nsertraline,rash\n")
    add_reference(forum, table)
    analyse(forum)
    assert sorted(scoring_model(forum).card["effects"]) == ["rash", "tremor"]
    assert discovery_status(forum).model == "lstm-vanilla"


def test_a_stopped_training_leaves_the_last_model_serving(forum):
    def stop(step, *_):
        if step.startswith("Training"):
            raise KeyboardInterrupt

    before = thread_expectation(forum, 1)
    with pytest.raises(KeyboardInterrupt):
        train_discovery(forum, "cnn-neat", progress=stop)
    assert thread_expectation(forum, 1) == before
    assert analyse(forum) == set()


@pytest.mark.parametrize(
    ("posts", "reason"),
    [
        (["A nice day"] * 12, "no post names one"),
        (posts_on_drugs(4), "needs 10 and this project has 4"),
    ],
)
def test_a_forum_that_cannot_be_learnt_from_is_told_why(project, posts, reason):
    add_posts(project, *posts)
    analyse(project)
    assert reason in discovery_status(project).obstacle
    with pytest.raises(NeatError, match=reason):
        train_discovery(project)


def test_without_authors_there_are_still_predictions(project):
    add_posts(project, *posts_on_drugs(author=None))
    analyse(project)
    assert thread_expectation(project, 1)
    assert "no authors" in discovery_status(project).notes[0]
    with pytest.raises(NeatError, match="no authors"):
        evaluate_credibility(project)


def test_tags_alone_label_threads_even_without_any_word_to_read(project):
    drugs = ["Glucophage", "Zoloft"]
    add_posts(project, *({"text": "", "drugs": [drugs[n % 2]], "author": "a"} for n in range(12)))
    analyse(project)
    assert discovery_status(project).training_threads == 12
    assert thread_predictions(project, [1]).thread_ids == [1]


def test_viewers_cannot_train_or_evaluate(project):
    viewer = project.acting_as(Actor("v", Role.VIEWER))
    for work in (train_discovery, evaluate_discovery, evaluate_ablation, evaluate_credibility):
        with pytest.raises(ForbiddenError):
            work(viewer)


def test_only_admins_change_the_model_in_use(forum):
    with pytest.raises(ForbiddenError):
        train_discovery(forum.acting_as(Actor("sam", Role.ANNOTATOR)), "cnn-vanilla")
    assert discovery_status(forum).model == "default"


def test_a_stopped_evaluation_resumes_and_its_result_goes_stale(forum):
    def stop(step, done, _):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        evaluate_discovery(forum, progress=stop)
    counts = []
    found = evaluate_discovery(forum, progress=lambda step, done, total: counts.append(done))
    assert counts[-8:] == list(range(2, 10)) and 1 not in counts
    assert set(found.folds) == set(TEXTS)
    assert latest_evaluation(forum, "drug")["current"]
    add_posts(forum, *posts_on_drugs(1, first=99))
    assert not latest_evaluation(forum, "drug")["current"]


def test_an_evaluation_is_stale_if_posts_arrive_while_it_runs(forum):
    def import_meanwhile(step, done, _):
        if (step, done) == ("Training and testing", 1):
            add_posts(forum, *posts_on_drugs(1, first=99))

    evaluate_discovery(forum, drugs=list(TEXTS)[:1], progress=import_meanwhile)
    assert not latest_evaluation(forum, "drug")["current"]


def test_the_ablation_tests_each_variant(forum, monkeypatch):
    monkeypatch.setattr("neat.discovery.evaluation.folds.THREAD_FOLDS", 2)
    found = evaluate_ablation(forum, ["cnn"])
    assert len(found.models) == 7
    assert found.models["cnn-neat"].compared_with == "cnn-wpeu"
    assert found.models["cnn-neat"].f1 > found.models["prior"].f1


def test_extraction_with_a_file_of_labels_and_other_systems(forum, tmp_path):
    lines = [
        {
            "thread_id": f"t{n}",
            "side_effects": ["ache", f"only {n % 3}"],
            "test_drugs": [list(TEXTS)[n % 3]],
            "extracted": {"umls": ["zit", "ache", "wart", "corn"], "other": ["zit"]},
        }
        for n in range(24)
    ]
    path = tmp_path / "threads.jsonl"
    path.write_text("\n".join(map(json.dumps, lines)))
    found = evaluate_extraction(forum, drugs=["Zoloft"], labels=path)
    precision = {name: method.precision for name, method in found.methods.items()}
    assert precision | {"default-attention": None} == {
        "default-attention": None,
        "default": 0.5,
        "lexicon-prior": 0.5,
        "lexicon": 0.25,
        "published-other": 0,
    }
    path.write_text('\n{"thread_id": "t1", "side_effects": "ache"}')
    with pytest.raises(NeatError, match="Line 2 of"):
        evaluate_extraction(forum, labels=path)


def test_thanks_is_never_an_input_to_credibility(forum):
    before = member_table(forum).credibility
    assert NO_THANKS in evaluate_credibility(forum).notes
    add_posts(forum, *(post | {"thanks": n} for n, post in enumerate(posts_on_drugs())))
    train_discovery(forum)
    assert np.array_equal(member_table(forum).credibility, before, equal_nan=True)
    methods = evaluate_credibility(forum, min_posts=1).total_thanks
    assert list(methods) == [
        "credibility",
        "default",
        "post-frequency",
        "question-frequency",
        "random",
    ]
    assert methods["post-frequency"].forum_spearman.n == 18


def test_thanks_from_several_sources_come_with_a_warning(project):
    add_posts(project, *posts_on_drugs(thanks=1))
    assert MIXED_THANKS not in evaluate_credibility(project).notes
    add_posts(project, *posts_on_drugs(thanks=100), source="other")
    assert MIXED_THANKS in evaluate_credibility(project).notes


def test_commands(forum):
    found = neat_json(forum.folder, "evaluate", "discovery", "--drug", "metformin")
    assert set(found["models"]) == {"default", "prior", "random-forest"}
    assert all(
        0 < model[part] <= 1
        for model in found["models"].values()
        for part in ("f1", "precision", "recall")
    )
    refused = run_neat(forum.folder, "train", "discovery", "--model", "prior", check=False)
    assert refused.returncode == 1 and "cnn-neat" in refused.stderr
