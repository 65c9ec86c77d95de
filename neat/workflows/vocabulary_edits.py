"""The words that the vocabulary lacks, and people's changes: adopt, map or ignore a word."""

from collections import Counter, defaultdict
from typing import NamedTuple

from rapidfuzz import fuzz, process

from db import knowledge as queries
from db.settings import record_event
from neat.errors import NeatError
from neat.text.mention_record import UNCODED, Status
from neat.text.vocabulary import Kind, Vocabulary, load_vocabulary, word_key
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.posts import tagged_drugs
from neat.workflows.project import Project, Role
from neat.workflows.reading.state import mention_state
from neat.workflows.storage.post_index import post_index

LONGEST_WORD = 100
_ALIKE = 82  # of 100, by the letters that two words share
_SHORTEST_START = 4  # letters, for "tirze" to suggest tirzepatide


class SavedEdit(NamedTuple):
    id: int
    kind: Kind
    word: str
    concept: str | None
    edited_by: str
    created_at: float


class UnknownWord(NamedTuple):
    kind: Kind
    word: str
    posts: int
    similar: str | None  # a known concept with a similar name; it may well be another thing


def unknown_words(project: Project, kind: Kind, *, limit: int = 25) -> list[UnknownWord]:
    """The treatments or the reported effects in the posts that the vocabulary lacks.

    The most frequent come first. A name in the drugs column counts for every post of its thread.
    """
    _check(kind)
    vocabulary = project_vocabulary(project)
    revision = mention_state(project).token, post_index(project).revision
    count = _treatment_counts if kind == "drug" else _uncoded_counts
    counts = project.memory.get(f"unknown {kind}s", revision, lambda: count(project))
    found: list[UnknownWord] = []
    for word, posts in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
        if len(found) == limit:
            break
        settled = vocabulary.resolve(kind, word) or vocabulary.is_ignored(word)
        if not settled and len(word) <= LONGEST_WORD:
            found.append(UnknownWord(kind, word, posts, similar_concept(vocabulary, kind, word)))
    return found


def similar_concept(vocabulary: Vocabulary, kind: Kind, word: str) -> str | None:
    """The concept that an unknown word may be a misspelling or the start of."""
    words, key = vocabulary.words(kind), word_key(word)
    started = {concept for other, concept in words.items() if other.startswith(key)}
    if len(started) == 1 and len(key) >= _SHORTEST_START:
        return started.pop()
    best = process.extractOne(key, words.keys(), scorer=fuzz.ratio, score_cutoff=_ALIKE)
    return words[best[0]] if best else None


def _treatment_counts(project: Project) -> Counter[str]:
    # The counts outlast changes to the project's vocabulary, so only the built-in one filters.
    built_in, index = load_vocabulary(), post_index(project)
    with project.derived.read() as connection:
        named: Counter[str] = Counter(
            dict(map(tuple, queries.drug_mention_counts(connection, built_in.drugs)))
        )
    threads = defaultdict(list)
    for thread, cells in tagged_drugs(project).items():
        for cell in cells:
            threads[cell].append(thread)
    tagged: Counter[str] = Counter()
    for cell, ids in threads.items():
        for drug in set(built_in.drugs_named_by(cell)) - built_in.drugs.keys():
            tagged[drug] += sum(index.thread_posts(thread).size for thread in ids)
    return named | tagged  # the larger count, as the two overlap


def _uncoded_counts(project: Project) -> Counter[str]:
    reports = (Status.EXPERIENCED, Status.WITHDRAWAL)
    with project.derived.read() as connection:
        return Counter(dict(map(tuple, queries.wording_counts(connection, UNCODED, reports))))


def adopt_word(project: Project, kind: Kind, word: str, name: str | None = None) -> str:
    """Add a new drug or effect that `word` names. It is called `name`, or else as the word."""
    _check(kind)
    name = _cleaned(word if name is None else name).lower()
    if known := project_vocabulary(project).resolve(kind, name):
        raise NeatError(f"{name!r} is not new: it names {known}. Nothing was changed.")
    map_word(project, kind, word, name)
    return name


def map_word(project: Project, kind: Kind, word: str, concept: str | None) -> str | None:
    """From the next analysis on, `word` names `concept`, or nothing if that is None.

    The concept may be given by any of its names; an unknown one is created. Returns its name.
    If `word` is another concept's own name, the two are merged.
    """
    project.require(Role.ANNOTATOR)
    _check(kind)
    vocabulary, word = project_vocabulary(project), _cleaned(word)
    ignored = vocabulary.is_ignored(word)
    if concept is None:
        is_so_already = ignored
    else:
        concept = vocabulary.resolve(kind, concept) or _cleaned(concept).lower()
        unsearched = ignored or (kind == "drug" and vocabulary.is_lookup_only(word))
        is_so_already = concept == vocabulary.resolve(kind, word) and not unsearched
    if is_so_already:
        raise NeatError(f"{word!r} already names {concept or 'nothing'}. Nothing was changed.")
    with project.store.write() as connection:
        queries.add_edit(connection, kind, word, concept, project.actor.name)
    return concept


def list_edits(project: Project) -> list[SavedEdit]:
    """Oldest first."""
    with project.store.read() as connection:
        return [SavedEdit(*row) for row in queries.edit_rows(connection)]


def undo_edit(project: Project, edit_id: int) -> None:
    project.require(Role.ANNOTATOR)
    with project.store.write() as connection:
        if (edit := queries.delete_edit(connection, edit_id)) is None:
            raise NeatError(f"There is no vocabulary change {edit_id}. It may be undone already.")
        detail = {"word": edit.word, "concept": edit.concept}
        record_event(connection, project.actor.name, "undid a vocabulary change", **detail)


def _check(kind: str) -> None:
    if kind not in ("drug", "effect"):
        raise NeatError(f"{kind!r} is not a kind of word. The kinds are drug and effect.")


def _cleaned(text: str) -> str:
    if not word_key(text) or len(text) > LONGEST_WORD:
        raise NeatError(
            f"{text[:LONGEST_WORD]!r} cannot be a name. Type a word or a short phrase, "
            f"of at most {LONGEST_WORD} characters."
        )
    return " ".join(text.split())
