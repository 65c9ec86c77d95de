"""Saved evaluations of the discovery model, as tables."""

from typing import Any

import streamlit as st

from neat.discovery.highlights import Highlight
from neat.intervals import Estimate
from neat.workflows.posts import load_posts
from neat.workflows.project import Project
from pages.widgets.discovery.members import RANKINGS
from pages.widgets.discovery.text import show_marked
from pages.widgets.links import link
from pages.widgets.text import counted, day, literal

Result = dict[str, Any]


def show_discovery(_: Project, found: Result) -> None:
    _table(
        {
            "Model": name,
            "F1 (95%)": _figure(model["f1_interval"] or model["f1"]),
            "Gain over the prior": _figure(model["gain_over_prior"], "+.3f"),
            "Precision": _figure(model["precision"]),
            "Recall": _figure(model["recall"]),
            "Coverage": _figure(model["coverage"], ".0%"),
            "Correct": f"{model['correct']:,}",
            "Against": model["compared_with"],
            "p": _figure(model["p_value"]),
        }
        for name, model in found["models"].items()
    )
    unit = "drug" if found["split"] == "drug" else "fold"
    st.caption(
        f"Means over {counted(len(found['folds']), unit)}, from {found['threads']:,} threads and "
        f"{found['effects']} effects. {_origin(found)} The prior reads nothing and predicts the "
        "commonest effects. Coverage is the share of threads with a prediction. A p above 0.05 "
        "(one-tailed t-test) means that the gain may be chance."
    )
    _by_fold(found, found["models"], "f1", f"F1 for each {unit}")


def show_credibility(_: Project, found: Result) -> None:
    for note in found["notes"]:
        st.info(note)
    _thanks("Against total thanks", found["total_thanks"])
    _thanks(f"Against thanks per post, from {found['min_posts']} posts", found["thanks_per_post"])
    if found["total_thanks"]:
        st.caption(
            "Spearman is 1 when two rankings match and 0 when they are unrelated. nDCG@2 is 1 when "
            "a thread's two most thanked members come first. Brackets hold 95% intervals. Those "
            "within threads are too narrow, as members recur; the random row shows by how much."
        )
    if found["planted"]:
        _planted(found["planted"])
    for name, stability in found["stability"].items():
        by_seed = ", ".join(f"{v:.2f}" for v in stability["with_total_thanks"] if v is not None)
        st.markdown(
            f"**Stability of {name}.** Rankings of the {counted(found['members'], 'member')} from "
            f"different seeds correlate at {_figure(stability['between_seeds'], '.2f')}."
            + (f" With total thanks, the seeds give {by_seed}." if by_seed else "")
        )


def _thanks(title: str, methods: Result) -> None:
    if methods:
        columns = {
            "Spearman, whole forum": "forum_spearman",
            "Spearman within threads": "thread_spearman",
            "nDCG@2 within threads": "thread_ndcg_at_2",
        }
        members, threads, _ = (
            (methods["random"][part] or {}).get("n", 0) for part in columns.values()
        )
        st.markdown(f"**{title}** · {counted(members, 'member')}, {counted(threads, 'thread')}")
        _table(
            {"Ranked by": RANKINGS.get(name, name)}
            | {column: _figure(method[part]) for column, part in columns.items()}
            for name, method in methods.items()
        )


def _planted(models: Result) -> None:
    columns = {
        "AUC": "auc",
        "If the labels follow the swap": "auc_relabelled",
        "Users shuffled": "auc_shuffled_users",
        "By number of posts": "auc_post_count",
    }
    first = next(iter(models.values()))
    st.markdown(f"**Planted members** · {first['planted']:,} of {first['auc']['n']:,} regulars")
    _table(
        {"Model": name} | {column: _figure(result[part], ".2f") for column, part in columns.items()}
        for name, result in models.items()
    )
    st.caption(
        "AUC is 1 when every planted member ranks below every other, and 0.5 by chance. The last "
        "two columns are controls and should be near 0.5."
    )


def show_extraction(project: Project, found: Result) -> None:
    _table(
        {
            "Method": name,
            "Precision (95%)": _figure(method["precision_interval"] or method["precision"]),
            "Correct": f"{method['correct']:,}",
            "Extracted": f"{method['extracted']:,}",
            "Coverage": _figure(method["coverage"], ".0%"),
        }
        for name, method in found["methods"].items()
    )
    st.caption(
        f"Means over {counted(len(found['folds']), 'drug')}. {_origin(found)} The lexicon keeps "
        "every recognised effect. The others keep two a thread, chosen by attention, by the prior, "
        "or (default) by attention and prediction together. Only listed effects count as correct, "
        "so this test rewards hiding new ones; the highlights on screen hide nothing."
    )
    _by_fold(found, found["methods"], "precision", "Precision for each drug")
    _side_by_side(project, found)


def _side_by_side(project: Project, found: Result) -> None:
    posts = {p.id: p for p in load_posts(project, (e["post_id"] for e in found["examples"]))}
    examples = [example for example in found["examples"] if example["post_id"] in posts]
    if not examples:
        return
    titles = [f"{e['drug']}: {posts[e['post_id']].text[:70]}" for e in examples]
    number = st.selectbox("Side by side", range(len(examples)), format_func=titles.__getitem__)
    example = examples[number]
    post, effects = posts[example["post_id"]], example["effects"]
    marks = [Highlight(start, end, 0.6) for each in effects for start, end in each["words"]]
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


def _by_fold(found: Result, methods: Result, measure: str, title: str) -> None:
    with st.expander(title):
        _table(
            {"Held out": fold, "Threads": f"{size:,}"}
            | {name: _figure(method["folds"][fold][measure]) for name, method in methods.items()}
            for fold, size in found["folds"].items()
        )


def _origin(found: Result) -> str:
    return f"Labels: {literal(found['labels'])}. Run on {day(found['finished_at'])}."


def _figure(value: Result | float | None, spec: str = ".3f") -> str | None:
    if value is None:
        return None
    return format(Estimate(**value) if isinstance(value, dict) else value, spec)


def _table(rows: Any) -> None:
    st.dataframe(list(rows), hide_index=True, placeholder="–", height="content")
