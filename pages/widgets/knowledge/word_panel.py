"""Look up a word, change what it names, and take changes back."""

import streamlit as st

from neat.text.vocabulary import Drug, Effect, Vocabulary, word_key, words_of
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.project import Project, Role
from neat.workflows.vocabulary_edits import LONGEST_WORD, Kind, list_edits, map_word, undo_edit
from pages.widgets.links import link
from pages.widgets.search.filter_bar import in_url
from pages.widgets.text import day, literal, showing_errors

KINDS: dict[Kind, str] = {"effect": "side effect", "drug": "drug"}
RECENT_CHANGES = 30


def show_words(project: Project) -> None:
    vocabulary = project_vocabulary(project)
    st.caption(
        f"NEAT looks for {len(vocabulary.drugs):,} drugs and {len(vocabulary.effects):,} side "
        "effects. Look up a word to add it as a synonym, correct it or stop counting it."
    )
    kind: Kind = "drug" if st.query_params.get("kind") == "drug" else "effect"
    word = " ".join(st.query_params.get("word", "").split())[:LONGEST_WORD]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        titles = {name: title.capitalize() for name, title in KINDS.items()}
        st.segmented_control(
            "Kind",
            list(KINDS),
            format_func=titles.__getitem__,
            required=True,
            **in_url("kind", kind),
        )
        example = "Glucophage" if kind == "drug" else "head is spinning"
        st.text_input("Word or phrase", placeholder=example, width=360, **in_url("word", word))
    if word:
        with st.container(border=True):
            _meaning(project, vocabulary, kind, word)
    _changes(project)


def _meaning(project: Project, vocabulary: Vocabulary, kind: Kind, word: str) -> None:
    concepts = vocabulary.drugs if kind == "drug" else vocabulary.effects
    name = vocabulary.resolve_drug(word) if kind == "drug" else vocabulary.resolve_effect(word)
    ignored = word_key(word) in map(word_key, vocabulary.ignored)
    named = f"names **{literal(name)}**" if name else f"is not in the vocabulary as a {KINDS[kind]}"
    st.markdown(f"“{literal(word)}” {'is not counted' if ignored else named}.")
    if name:
        _describe(concepts[name])
    link("threads", "Read the posts that use it", icon=":material/search:", query=f'"{word}"')
    if project.actor.may_act_as(Role.ANNOTATOR):
        _change(project, kind, word, sorted(concepts), ignored)


def _describe(concept: Drug | Effect) -> None:
    facts = {"Its words": words_of(concept)}
    if isinstance(concept, Drug):
        facts |= {"Taken for": list(concept.treats), "Common effects": list(concept.side_effects)}
    for title, words in facts.items():
        if words:
            st.caption(f"**{title}:** {literal(', '.join(words))}")


def _change(project: Project, kind: Kind, word: str, names: list[str], ignored: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            "It should name",
            names,
            index=None,
            placeholder=f"Choose a {KINDS[kind]}, or type a new one",
            accept_new_options=True,
            width=360,
            key=f"concept-{kind}-{word}",
        )
        save = st.button("Save", type="primary", disabled=not chosen)
        ignore = st.button("Stop counting this word", disabled=ignored)
    if save or ignore:
        with showing_errors():
            concept = map_word(project, kind, word, chosen if save else None)
            st.session_state["vocabulary-done"] = literal(_sentence(word, concept) + ".")
            st.rerun()


def _sentence(word: str, concept: str | None) -> str:
    return f"“{word}” names {concept}" if concept else f"“{word}” is not counted"


def _changes(project: Project) -> None:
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
