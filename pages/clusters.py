"""Clusters: groups of members with like experience, and how each group's attention reads."""

from typing import Any

import numpy as np
import streamlit as st

from neat.discovery.highlights import Highlight
from neat.evidence.wording import Row
from neat.intervals import wilson
from neat.workflows.discovery_results import cluster_names, discovery_state, discovery_status
from neat.workflows.member_ranking import member_table
from neat.workflows.posts import load_posts
from neat.workflows.project import Project
from pages.widgets.charts import GREY, show_chart
from pages.widgets.discovery.charts import line, member_map, sample_note
from pages.widgets.discovery.members import show_members, show_missing_model
from pages.widgets.discovery.text import show_marked
from pages.widgets.evidence.table import show_table
from pages.widgets.links import go_to, link, number_in_url
from pages.widgets.search.filter_bar import in_url
from pages.widgets.session import current_project
from pages.widgets.tabs import show_open_tab
from pages.widgets.text import counted, literal

FAINTEST = 0.2
TRAITS = {
    "reported": ("Effects they report", "effect"),
    "drugs": ("Drugs in their threads", "drug"),
    "listed": ("Effects listed for those drugs", "effect"),
}


def render() -> None:
    project = current_project()
    st.title("Clusters")
    status, found = discovery_status(project), discovery_state(project, "clusters")
    if status.model is None:
        return show_missing_model(project, status)
    if not status.clusters:
        st.info(" ".join(status.notes))
        return None
    st.markdown(
        "Members are grouped by the side effects listed for the drugs in their threads. Each "
        "group is named after the effects that set it apart."
    )
    views = {"Groups": _groups, "Attention": _attention, "How they were found": _method}
    show_open_tab(views, project, found)
    return None


def _groups(project: Project, found: dict[str, Any]) -> None:
    clusters, table = {each["number"]: each for each in found["clusters"]}, member_table(project)
    number = number_in_url("cluster") or 0
    number = number if number in clusters else min(clusters)
    chart, choice = st.columns([3, 2], gap="large")
    with chart:
        figure = member_map(table, cluster_names(project), number)
        if hit := show_chart(figure, key="map", alt="Map of members", height=420, clickable=True):
            go_to("members", member=hit[0])
        st.caption(
            f"{sample_note(int((table.cluster > 0).sum()))} Points are nudged apart; click one to "
            "open that member. Two dimensions hold "
            f"{sum(found['explained'][:2]):.0%} of the variation, so separate groups can overlap."
        )
    with choice:
        st.radio(
            "Cluster",
            list(clusters),
            format_func=lambda n: literal(f"{n}. {clusters[n]['name']}"),
            captions=[_summary(cluster) for cluster in clusters.values()],
            label_visibility="collapsed",
            **in_url("cluster", number),
        )
    _cluster(project, clusters[number])


def _summary(cluster: dict[str, Any]) -> str:
    drugs = ", ".join(trait["name"] for trait in cluster["drugs"][:3])
    return literal(" · ".join(filter(None, [counted(cluster["members"], "member"), drugs])))


def _cluster(project: Project, cluster: dict[str, Any]) -> None:
    number, table = cluster["number"], member_table(project)
    st.subheader(literal(f"{number}. {cluster['name']}"))
    for column, part in zip(st.columns(len(TRAITS)), TRAITS, strict=True):
        with column:
            _traits(cluster, part)
    st.caption("Shares of the members in this cluster, with 95% intervals, and in the others.")
    st.subheader(counted(cluster["members"], "member"))
    link("threads", "Read their posts", icon=":material/forum:", cluster=number)
    ids = np.flatnonzero(table.cluster == number)
    ids = ids[np.argsort(-table.credibility[ids], kind="stable")]
    show_members(project, table, ids, key=f"members-{number}", brief=True)


def _traits(cluster: dict[str, Any], part: str) -> None:
    (title, field), traits, number = TRAITS[part], cluster[part], cluster["number"]
    st.markdown(f"**{title}**")
    if not traits:
        st.caption("None is clearly commoner here than in the other clusters.")
        return
    rows: list[Row] = [
        {
            field.capitalize(): trait["name"],
            "Here": f"{trait['share']:.1%}",
            "Others": f"{trait['share_elsewhere']:.1%}",
        }
        for trait in traits
    ]
    shares = [wilson(trait["members"], cluster["members"]) for trait in traits]
    if (row := show_table(f"{part}-{number}", rows, bars={"Here": shares})) is not None:
        only_reports = {"reported": True} if part == "reported" else {}
        go_to("threads", cluster=number, **{field: traits[row]["name"]}, **only_reports)


def _attention(project: Project, found: dict[str, Any]) -> None:
    examples = {example["post_id"]: example for example in found["examples"]}
    posts = {post.id: post for post in load_posts(project, examples)}
    if not posts:
        st.info("This takes a model with attention, and a short post that reports side effects.")
        return
    chosen = number_in_url("post") or 0
    post = posts.get(chosen) or next(iter(posts.values()))
    st.selectbox(
        "Post", list(posts), format_func=lambda n: posts[n].text[:90], **in_url("post", post.id)
    )
    st.caption(
        "Each cluster has its own attention. Strongly marked words count for more when a member "
        "writes this post. On a small forum the clusters read much alike."
    )
    link("threads", "Open its thread", icon=":material/chat:", thread=post.thread_id, post=post.id)
    example, names = examples[post.id], list(cluster_names(project).items())
    for first in range(0, len(names), 2):
        for column, (number, name) in zip(st.columns(2), names[first : first + 2], strict=False):
            words = zip(example["bounds"], np.sqrt(example["strengths"][number - 1]), strict=True)
            with column.container(border=True):
                st.markdown(f"**{literal(f'{number}. {name}')}**")
                marks = [Highlight(start, end, w) for (start, end), w in words if w >= FAINTEST]
                show_marked(post.text, marks)


def _method(_: Project, found: dict[str, Any]) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**How many clusters**")
        counts, scores = zip(*found["silhouettes"], strict=True)
        figure = line(counts, scores, "Clusters", "Silhouette").update_xaxes(dtick=1)
        figure.add_vline(found["cluster_count"], line={"color": GREY, "dash": "dot"})
        show_chart(figure, key="silhouettes", alt="Silhouette by number of clusters")
        st.caption(
            "The silhouette is 1 for well-separated groups and 0 for none. The dotted line marks "
            "the fewest clusters that come within 0.02 of the best."
        )
    with right:
        st.markdown("**How much the expertise vectors keep**")
        kept = np.cumsum(found["explained"]).tolist()
        figure = line(range(1, len(kept) + 1), kept, "Principal components", "Variance explained")
        figure.update_yaxes(tickformat=".0%", range=[0, 1.03])
        show_chart(figure, key="variance", alt="Variance explained by number of components")
        st.caption(
            f"Each member's experience of side effects is reduced to {len(kept)} numbers, which "
            f"keep {kept[-1]:.0%} of the differences between members."
        )
