"""One member: their credibility, each statement that it rests on, and their posts."""

import streamlit as st

from neat.discovery.highlights import WeightedSpan
from neat.discovery.members.credibility import (
    AVERAGE_STATEMENTS,
    PUSHING_ACCOUNTS,
    CheckedStatement,
)
from neat.evidence.wording import capital, counted
from neat.workflows.discovery_results import cluster_names
from neat.workflows.knowledge import project_reference
from neat.workflows.member_ranking import member_statements, member_table
from neat.workflows.posts import Member, load_members, load_posts
from neat.workflows.project import Project
from neat.workflows.search import search_posts
from neat.workflows.selection import PostFilter
from pages.widgets.discovery.text import show_marked
from pages.widgets.links import link
from pages.widgets.pager import page_count, page_in_url, show_pager
from pages.widgets.search.hit_list import show_hits
from pages.widgets.text import literal

POSTS = 10
STATEMENTS = 15


def show_member(project: Project, member_id: int) -> None:
    link("members", "All members", icon=":material/arrow_back:")
    found = [member for member in load_members(project, [member_id]) if member.posts]
    st.title(literal(found[0].name) if found else "There is no such member")
    if found:
        _figures(project, found[0])
        _statements(project, member_id)
        _posts(project, member_id)


def _figures(project: Project, member: Member) -> None:
    table = member_table(project)
    rating = table.interval(member.id)
    figures = {
        "Credibility": f"{rating.value:.2f}" if rating else "Not rated",
        "95% interval": rating and f"{rating.low:.2f} to {rating.high:.2f}",
        "Statements": f"{table.statements[member.id]:,}",
        "Posts": f"{member.posts:,}",
        "Thanks": member.thanks is not None and f"{member.thanks:,}",
    }
    with st.container(horizontal=True, gap="large"):
        for label, value in figures.items():
            if value:
                st.metric(label, value, width="content")
    if rating:
        unsure = " The interval includes 1, so they may be no different from anybody else."
        st.caption(
            f"Everybody starts at 1, the forum's average, as if with {AVERAGE_STATEMENTS} average "
            "statements. Each one below moves the score."
            + unsure
            * (rating.low <= 1 <= rating.high)
        )
    else:
        st.caption("The last analysis found no report of theirs that can be checked.")
    cluster = int(table.cluster[member.id])
    if name := cluster_names(project).get(cluster):
        link("clusters", literal(f"Cluster {cluster}. {name}"), cluster=cluster)


def _statements(project: Project, member_id: int) -> None:
    statements = member_statements(project, member_id)
    if not statements:
        return
    st.subheader("What the score rests on")
    pages = page_count(len(statements), STATEMENTS)
    page = min(page_in_url(), pages)
    shown = statements[(page - 1) * STATEMENTS : page * STATEMENTS]
    posts = {post.id: post for post in load_posts(project, {each.post_id for each in shown})}
    for each in shown:
        if post := posts.get(each.post_id):
            with st.container(border=True, gap="xsmall"):
                title = literal(f"{capital(each.effect)} from {each.drug}")
                st.markdown(f"**{each.moved:+.2f} · {title}.** {literal(_support(project, each))}")
                show_marked(post.text, [WeightedSpan(each.start, each.end, 1.0)], excerpt=True)
                with st.container(horizontal=True):
                    place = {"thread": post.thread_id, "post": post.id}
                    link("threads", "Open the post", icon=":material/chat:", **place)
                    if each.others or each.accounts > 1:
                        same = {"drug": each.drug, "effect": each.effect, "reported": True}
                        link("threads", "All such reports", icon=":material/forum:", **same)
    show_pager(page, pages)


def _support(project: Project, statement: CheckedStatement) -> str:
    if statement.accounts >= PUSHING_ACCOUNTS:
        return f"{statement.accounts:,} accounts post these same words, which counts against each."
    reference = project_reference(project)
    table = reference.source_of(statement.drug)
    source = table or reference.name
    listed = {
        True: f"Listed in {source}",
        False: f"Not listed in {source}",
        None: f"Not in the short list of {source}" if table else "The reference lacks this drug",
    }[statement.listed]
    if statement.others:
        return f"{listed}. Reported independently by {counted(statement.others, 'other member')}."
    little = " Few report on the drug, so that counts for little." * (
        statement.listed is None and statement.weight < 0.25
    )
    return f"{listed}. Nobody else reports it independently.{little}"


def _posts(project: Project, member_id: int) -> None:
    st.subheader("Posts")
    found = search_posts(project, PostFilter(member=member_id), order="newest", limit=POSTS)
    show_hits(project, found.hits, member=member_id)
    if found.total > POSTS:
        link("threads", f"All {found.total:,} posts", icon=":material/forum:", member=member_id)
