"""Look up a word, adopt the unknown ones, change what a word names, and take changes back."""

import streamlit as st

from neat.evidence.wording import counted
from neat.text.vocabulary import Kind, Vocabulary, word_key, words_of
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.project import Project, Role
from neat.workflows.vocabulary_edits import (
    LONGEST_WORD,
    UnknownWord,
    adopt_word,
    list_edits,
    map_word,
    similar_concept,
    undo_edit,
    unknown_words,
)
from pages.widgets.links import link
from pages.widgets.search.filter_bar import in_url
from pages.widgets.text import day, literal, showing_errors

KINDS: dict[Kind, str] = {"effect": "side effect", "drug": "drug"}
RECENT_CHANGES = 30
BRANDS_IN_A_CHOICE = 3


def show_words(project: Project) -> None:
    vocabulary = project_vocabulary(project)
    st.caption(
        f"NEAT knows {len(vocabulary.drugs):,} drugs and classes of drugs, and "
        f"{len(vocabulary.effects):,} side effects. Look up a word to add it as a synonym, "
        "correct it or stop counting it."
    )
    word = " ".join(st.query_params.get("word", "").split())[:LONGEST_WORD]
    known = [kind for kind in KINDS if vocabulary.resolve(kind, word)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = _choose_kind(KINDS, default=known[0] if known else "effect")
        example = "Glucophage, or head is spinning"
        st.text_input("Word or phrase", placeholder=example, width=360, **in_url("word", word))
    if word:
        # What a word is known as matters more than the kind that was left chosen.
        with st.container(border=True):
            _meaning(vocabulary, kind if kind in known or not known else known[0], word)
            if project.actor.may_act_as(Role.ANNOTATOR):
                _change(project, vocabulary, kind, word)
    _changes(project)


def show_unknown_words(project: Project) -> None:
    st.caption(
        "Treatments and reported effects in the posts that the vocabulary lacks, the most frequent "
        "first. A model picked them out, so read a few posts before you add one."
    )
    kind = _choose_kind({"drug": "treatments", "effect": "side effects"}, default="drug")
    words = unknown_words(project, kind)
    if not words:
        st.info("There are none in the posts read so far.")
    for unknown in words:
        _unknown_word(project, unknown)
    _changes(project)


def _choose_kind(titles: dict[Kind, str], *, default: Kind) -> Kind:
    kind = next((kind for kind in titles if kind == st.query_params.get("kind")), default)
    st.segmented_control(
        "Kind",
        list(titles),
        format_func=lambda name: titles[name].capitalize(),
        required=True,
        **in_url("kind", kind),
    )
    return kind


def _unknown_word(project: Project, unknown: UnknownWord) -> None:
    kind, word, posts, similar = unknown
    key = f"{kind}-{word}"
    box = st.container(border=True, key=f"unknown-{key}")
    with box.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{literal(word)}**", width="content")
        where = {"drug": word} if kind == "drug" else {"query": f'"{word}"'}
        link("threads", counted(posts, "post"), **where)
        if not project.actor.may_act_as(Role.ANNOTATOR):
            return
        st.space("stretch")
        same = similar and st.button(literal(f"Same as {similar}"), key=f"same-{key}")
        adopt = st.button("Add as new", icon=":material/add:", key=f"adopt-{key}")
        ignore = st.button("Ignore", key=f"ignore-{key}")
        more = st.toggle("Choose", key=f"choose-{key}", help=f"Give it to a known {KINDS[kind]}")
    with box:
        if adopt:
            _adopt(project, kind, word, word)
        elif same or ignore:
            _save(project, kind, word, similar if same else None)
        if more:
            _change(project, project_vocabulary(project), kind, word)


def _meaning(vocabulary: Vocabulary, kind: Kind, word: str) -> None:
    name, quoted = vocabulary.resolve(kind, word), f"“{literal(word)}”"
    if vocabulary.is_ignored(word):
        st.markdown(f"{quoted} is not counted.")
    elif name:
        is_class = kind == "drug" and vocabulary.drugs_in_class(name)
        st.markdown(
            f"{quoted} names the {'class' if is_class else KINDS[kind]} **{literal(name)}**."
        )
    else:
        st.markdown(f"{quoted} is not in the vocabulary.")
    if kind == "drug" and vocabulary.is_lookup_only(word):
        st.caption(
            "It is also an everyday word, so it counts only where it is plainly a treatment. To "
            f"count it everywhere, choose {literal(name)} below and save."
        )
    for title, words in (_facts(vocabulary, kind, name) if name else {}).items():
        if text := ", ".join(other for other in words if other != name):
            st.caption(f"**{title}:** {literal(text)}")
    link("threads", "Read the posts that use it", icon=":material/search:", query=f'"{word}"')


def _facts(vocabulary: Vocabulary, kind: Kind, name: str) -> dict[str, list[str]]:
    if kind == "effect":
        effect = vocabulary.effects[name]
        return {"Its words": words_of(effect), "Organ class": [effect.system]}
    drug = vocabulary.drugs[name]
    return {
        "Its words": words_of(drug),
        "Class": [drug.drug_class],
        "Members": vocabulary.drugs_in_class(name),
        "Taken for": list(drug.treats),
        "Common effects": list(drug.side_effects),
    }


def _change(project: Project, vocabulary: Vocabulary, kind: Kind, word: str) -> None:
    def with_brands(name: str) -> str:
        brands = vocabulary.drugs[name].synonyms[:BRANDS_IN_A_CHOICE] if kind == "drug" else ()
        return f"{name} ({', '.join(brands)})" if brands else name

    is_known = vocabulary.resolve(kind, word) is not None
    if not is_known and (similar := similar_concept(vocabulary, kind, word)):
        st.caption(f"A {KINDS[kind]} with a similar name: {literal(with_brands(similar))}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            "It should name",
            sorted(vocabulary.drugs if kind == "drug" else vocabulary.effects),
            index=None,
            format_func=with_brands,
            placeholder=f"Choose a {KINDS[kind]}",
            filter_mode="contains",
            width=360,
            key=f"concept-{kind}-{word}",
        )
        save = st.button("Save", type="primary", disabled=not chosen, key=f"save-{kind}-{word}")
        with (
            st.popover(f"New {KINDS[kind]}", key=f"name-{kind}-{word}"),
            st.form(f"new-{kind}-{word}", border=False),
        ):
            name = st.text_input("Its name", "" if is_known else word.lower())
            add = st.form_submit_button(f"Add this {KINDS[kind]}", type="primary")
        ignore = st.button(
            "Stop counting this word",
            disabled=vocabulary.is_ignored(word),
            key=f"stop-{kind}-{word}",
        )
    if chosen and word_key(word) == word_key(vocabulary.resolve(kind, word) or "") != word_key(
        chosen
    ):
        st.warning(literal(f"Saving merges {word} and all its words into {chosen}."))
    if add:
        _adopt(project, kind, word, name)
    elif save or ignore:
        _save(project, kind, word, chosen if save else None)


def _adopt(project: Project, kind: Kind, word: str, name: str) -> None:
    with showing_errors():
        _done(f"Added {adopt_word(project, kind, word, name)} as a new {KINDS[kind]}")


def _save(project: Project, kind: Kind, word: str, concept: str | None) -> None:
    with showing_errors():
        _done(_sentence(word, map_word(project, kind, word, concept)))


def _done(sentence: str) -> None:
    st.session_state["vocabulary-changed"] = literal(f"{sentence}.")
    st.rerun()


def _sentence(word: str, concept: str | None) -> str:
    if concept and word_key(word) == word_key(concept):
        return f"“{word}” is counted"
    return f"“{word}” names {concept}" if concept else f"“{word}” is not counted"


def _changes(project: Project) -> None:
    # A toast, as a message above would move the list under the pointer.
    if message := st.session_state.pop("vocabulary-changed", None):
        st.toast(message, icon=":material/check:")
    edits = list_edits(project)
    if edits:
        st.subheader("Changes")
    for edit in reversed(edits[-RECENT_CHANGES:]):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(literal(_sentence(edit.word, edit.concept)), width="content")
            st.caption(literal(f"{edit.edited_by}, {day(edit.created_at)}"), width="content")
            may_edit = project.actor.may_act_as(Role.ANNOTATOR)
            if may_edit and st.button(
                "Undo", key=f"undo-{edit.id}", type="tertiary", icon=":material/undo:"
            ):
                undo_edit(project, edit.id)
                st.rerun()
    if len(edits) > RECENT_CHANGES:
        st.caption(f"These are the latest of {len(edits):,}. For all: `neat vocabulary list`")
