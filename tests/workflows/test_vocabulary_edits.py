import pytest

from neat.errors import NeatError
from neat.text.mention_record import Status
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.vocabulary_edits import (
    adopt_word,
    list_edits,
    map_word,
    undo_edit,
    unknown_words,
)
from tests.reference_support import write_unknown_words
from tests.support import add_posts, neat_json, run_neat


@pytest.fixture
def forum(project):
    reviews = [{"text": "Fine.", "drugs": [name]} for name in ("exampo", "exampo 5 mg", "zoloft")]
    add_posts(project, *reviews, *["Something."] * 6)
    write_unknown_words(
        project,
        [
            *[("drug", "zorblex", Status.EXPERIENCED)] * 3,
            ("drug", "tirzepitide", Status.EXPERIENCED),
            ("drug", "metformin", Status.EXPERIENCED),
            *[("effect", "purple elbows", Status.EXPERIENCED)] * 2,
            ("effect", "green knees", Status.POSSIBLE),
        ],
    )
    return project


def test_unknown_words_come_from_the_posts_and_the_drugs_column_by_frequency(forum):
    assert [word[1:] for word in unknown_words(forum, "drug")] == [
        ("zorblex", 3, None),
        ("exampo", 2, None),
        ("tirzepitide", 1, "tirzepatide"),
    ]
    assert unknown_words(forum, "effect") == [("effect", "purple elbows", 2, None)]
    assert len(unknown_words(forum, "drug", limit=2)) == 2


def test_a_word_leaves_the_list_once_it_is_settled_and_returns_with_an_undo(forum):
    assert adopt_word(forum, "drug", "Zorblex") == "zorblex"
    map_word(forum, "drug", "tirzepitide", "Mounjaro")
    map_word(forum, "drug", "exampo", None)
    assert unknown_words(forum, "drug") == []
    assert "zorblex" in project_vocabulary(forum).drugs
    with pytest.raises(NeatError, match="is not new"):
        adopt_word(forum, "drug", "zorblex")
    undo_edit(forum, list_edits(forum)[0].id)
    assert [word.word for word in unknown_words(forum, "drug")] == ["zorblex"]


def test_an_everyday_word_can_be_counted_as_its_drug_everywhere(project):
    assert project_vocabulary(project).is_lookup_only("iron")
    map_word(project, "drug", "iron", "iron")
    assert not project_vocabulary(project).is_lookup_only("iron")
    with pytest.raises(NeatError, match="already names iron"):
        map_word(project, "drug", "iron", "iron")


def test_the_commands_list_unknown_words_and_say_when_a_drug_is_new(forum):
    run_neat(forum.folder, "vocabulary", "adopt", "effect", "purple elbows")
    said = run_neat(forum.folder, "vocabulary", "map", "drug", "zorblex", "tirzepa").stderr
    assert "a new drug" in said and "If you meant tirzepatide" in said
    listed = neat_json(forum.folder, "vocabulary", "unknown")
    assert [row["word"] for row in listed] == ["exampo", "tirzepitide"]
