"""Clusters: groups of members who take like drugs, and the posts behind each number."""

from typing import Any

import numpy as np
import streamlit as st

from neat.discovery.highlights import WeightedSpan
from neat.evidence.table_rows import Row
from neat.evidence.wording import counted, percent
from neat.intervals import wilson
from neat.workflows.discovery_results import cluster_names, discovery_state, discovery_status
from neat.workflows.member_ranking import member_table, trait_posts, trait_spans
from neat.workflows.posts import load_posts
from neat.workflows.project import Project
from pages.widgets.charts import GREY, show_chart
from pages.widgets.discovery.charts import MOST_POINTS, line, member_map
from pages.widgets.discovery.members import show_member_pages, show_missing_model
from pages.widgets.discovery.text import show_excerpts, show_marked
from pages.widgets.evidence.table import show_table
from pages.widgets.links import go_to, link, number_in_url
from pages.widgets.pager import page_count, page_in_url, show_pager
from pages.widgets.search.filter_bar import in_url, set_in_url
from pages.widgets.session import current_project
from pages.widgets.tabs import show_open_tab
from pages.widgets.text import literal

FAINTEST = 0.2
POSTS = 10
TRAITS = {"takes": ("What they take", "Drug"), "reports": ("What they report", "Side effect")}
HERE, ELSEWHERE = "Here", "Other clusters"


def render() -> None:
    project = current_project()
    st.title("Clusters")
    found = discovery_state(project, "clusters")
    if not found:
        return show_missing_model(project, discovery_status(project))
    if not found["clusters"]:
        return _no_clusters(project, found)
    grouped = (
        "the side effects listed for the drugs in their threads, as the paper's network does it"
        if found["by_network"]
        else "the drugs that they say they take"
    )
    st.markdown(
        f"Members are grouped by {grouped}. A group is named after the drugs that a third of its "
        "members take, and the side effects that set it apart."
    )
    views = {"Groups": _groups, "Attention": _attention, "How they were found": _method}
    if not found["by_network"]:  # only the paper's networks give each cluster its own attention
        del views["Attention"]
    return show_open_tab(views, project, found)


def _no_clusters(project: Project, found: dict[str, Any]) -> None:
    if found["candidates"]:
        st.info(
            f"There are no clusters. The {counted(found['candidates'], 'member')} who tell of a "
            "drug do not fall into separate groups that each have a drug in common."
        )
    else:
        st.info("There are no clusters: the posts have no authors, or nobody says what they take.")
    link("members", "See the members")


def _groups(project: Project, found: dict[str, Any]) -> None:
    clusters, table = {each["number"]: each for each in found["clusters"]}, member_table(project)
    number = number_in_url("cluster") or 0
    number = number if number in clusters else min(clusters)
    chart, choice = st.columns([3, 2], gap="large")
    with chart:
        figure = member_map(table, cluster_names(project), number)
        if hit := show_chart(figure, key="map", alt="Map of members", height=420, clickable=True):
            go_to("members", member=hit[0])
        placed = int((table.cluster > 0).sum())
        sample = f" A random {MOST_POINTS:,} are drawn." * (placed > MOST_POINTS)
        st.caption(
            f"{counted(placed, 'member')} are in a cluster, of {found['candidates']:,} who could "
            f"be compared.{sample} Points are nudged apart; click one to open that member. Two "
            "dimensions hold "
            f"{sum(found['explained'][:2]):.0%} of the variation, so separate groups can overlap."
        )
    with choice:
        st.radio(
            "Cluster",
            list(clusters),
            format_func=lambda n: literal(f"{n}. {clusters[n]['name']}"),
            captions=[counted(cluster["members"], "member") for cluster in clusters.values()],
            label_visibility="collapsed",
            **in_url("cluster", number, lambda n: set_in_url(cluster=n, trait=None)),
        )
    st.subheader(literal(f"{number}. {clusters[number]['name']}"))
    others = sum(each["members"] for each in clusters.values()) - clusters[number]["members"]
    for column, part in zip(st.columns(len(TRAITS), gap="large"), TRAITS, strict=True):
        with column:
            _traits(clusters[number], part, others)
    st.caption(
        f"Members, with their share of this cluster (95% interval) and of the {others:,} in the "
        "others. Click a number for its posts."
    )
    if trait := st.query_params.get("trait"):
        elsewhere = "elsewhere" in st.query_params
        chosen = clusters.keys() - {number} if elsewhere else {number}
        _posts(project, trait, chosen, taken="taken" in st.query_params, elsewhere=elsewhere)
    else:
        st.subheader(counted(clusters[number]["members"], "member"))
        link("threads", "Read their posts", icon=":material/forum:", cluster=number)
        show_member_pages(project, table, np.flatnonzero(table.cluster == number), key="members")


def _traits(cluster: dict[str, Any], part: str, others: int) -> None:
    (title, field), traits, number = TRAITS[part], cluster[part], cluster["number"]
    st.markdown(f"**{title}**")
    if not traits:
        st.caption("Nothing is clearly commoner here than in the other clusters.")
        return
    shares = [wilson(trait["members"], cluster["members"]) for trait in traits]
    rows: list[Row] = [
        {
            field: trait["name"],
            HERE: trait["members"],
            "Share": percent(share),
            ELSEWHERE: trait["elsewhere"],
            "Their share": f"{trait['elsewhere'] / others:.0%}",
        }
        for trait, share in zip(traits, shares, strict=True)
    ]

    def posts_of(row: int, column: str) -> dict[str, Any]:
        elsewhere = column in (ELSEWHERE, "Their share")
        return {"trait": traits[row]["name"], "taken": part == "takes", "elsewhere": elsewhere}

    show_table(f"{part}-{number}", rows, posts_of, explained=False)


def _posts(
    project: Project, trait: str, clusters: set[int], *, taken: bool, elsewhere: bool
) -> None:
    post_ids = trait_posts(project, trait, clusters, taken=taken)
    pages = page_count(len(post_ids), POSTS)
    page = min(page_in_url(), pages)
    with st.container(horizontal=True, vertical_alignment="center"):
        who = "the other clusters" if elsewhere else "its members"
        verb = "take" if taken else "report"
        title = f"{counted(len(post_ids), 'post')} in which {who} {verb} {trait}"
        st.subheader(literal(title), width="stretch")
        st.button("Close", icon=":material/close:", on_click=set_in_url, kwargs={"trait": None})
    shown = post_ids[(page - 1) * POSTS : page * POSTS]
    show_excerpts(load_posts(project, shown), trait_spans(project, trait, shown))
    show_pager(page, pages)


def _attention(project: Project, found: dict[str, Any]) -> None:
    examples = {example["post_id"]: example for example in found["examples"]}
    posts = {post.id: post for post in load_posts(project, examples)}
    if not posts:
        st.info(
            "To compare how the clusters read, NEAT needs a short post that reports a side effect."
        )
        return
    chosen = number_in_url("post") or 0
    post = posts.get(chosen) or next(iter(posts.values()))
    st.selectbox(
        "Post",
        list(posts),
        format_func=lambda n: posts[n].text[:90],
        **in_url("post", post.id),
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
                marks = [WeightedSpan(start, end, w) for (start, end), w in words if w >= FAINTEST]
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
            "the fewest clusters that come within 0.02 of the best. One whose members have no drug "
            "in common is dissolved."
        )
    with right:
        st.markdown("**How many dimensions the members differ in**")
        kept = np.cumsum(found["explained"]).tolist()
        figure = line(range(1, len(kept) + 1), kept, "Principal components", "Variance explained")
        figure.update_yaxes(tickformat=".0%", range=[0, 1.03])
        show_chart(figure, key="variance", alt="Variance explained by number of components")
        st.caption(
            f"What each member has experience of is reduced to {len(kept)} numbers, which "
            f"keep {kept[-1]:.0%} of the differences between members."
        )
