"""One member: their credibility, the reasons for it, and their posts."""

import streamlit as st

from neat.workflows.discovery.member_profile import LATEST_POSTS, MemberProfile, member_profile
from neat.workflows.discovery_results import cluster_names
from neat.workflows.member_ranking import member_table
from neat.workflows.project import Project
from neat.workflows.search import search_posts
from neat.workflows.selection import PostFilter
from pages.widgets.discovery.members import picked_row
from pages.widgets.links import go_to, link
from pages.widgets.search.hit_list import show_hits
from pages.widgets.text import counted, literal

POSTS = 10
LISTED = {True: "listed", False: "not listed", None: "no listed drug named"}


def show_member(project: Project, member_id: int) -> None:
    link("members", "All members", icon=":material/arrow_back:")
    profile = member_profile(project, member_id)
    st.title(literal(profile.member.name) if profile else "There is no such member")
    if profile:
        _figures(project, profile)
        effects, threads = st.columns(2, gap="large")
        with effects:
            _effects(profile)
        with threads:
            _threads(profile)
        _posts(project, profile)


def _figures(project: Project, profile: MemberProfile) -> None:
    member, result = profile.member, profile.result
    credibility = result.credibility if result and result.threads else None
    figures = {
        "Credibility": f"{credibility:.2f}" if credibility else "Not rated",
        "Threads about drugs": f"{result.threads if result else 0:,}",
        "Posts": f"{member.posts:,}",
    } | ({} if member.thanks is None else {"Thanks": f"{member.thanks:,}"})
    with st.container(horizontal=True, gap="large"):
        for label, value in figures.items():
            st.metric(label, value, width="content")
    if credibility:
        table = member_table(project)
        below = (table.credibility[table.rated] < credibility).mean()
        interval = profile.interval
        span = (
            f" Its 95% interval is {interval.low:.2f} to {interval.high:.2f}." if interval else ""
        )
        st.caption(
            "Credibility is agreement with the reference; 1 is average. This is above "
            f"{min(99, int(100 * below))}% of the rated members.{span} A member with few threads "
            "stays close to 1."
        )
    else:
        st.caption("A rating takes an analysed thread about a drug that the reference lists.")
    if result and result.cluster and (name := cluster_names(project).get(result.cluster)):
        label = f"Cluster {result.cluster}: {literal(name)}"
        link("clusters", label, icon=":material/bubble_chart:", cluster=result.cluster)


def _effects(profile: MemberProfile) -> None:
    st.subheader("Effects they report")
    if not profile.effects:
        st.caption("None was recognised in their posts.")
        return
    columns = {
        "Effect": [found.effect for found in profile.effects],
        "Posts": [found.posts for found in profile.effects],
        "In the reference": [LISTED[found.listed] for found in profile.effects],
        "Drugs": [", ".join(found.drugs) for found in profile.effects],
    }
    if (row := picked_row(columns, "member-effects")) is not None:
        effect = profile.effects[row].effect
        go_to("threads", member=profile.member.id, effect=effect, reported=True)
    share = profile.listed_share
    listed = (
        f"Listed for their drugs: {share:.0%} of {counted(share.n, 'effect')}. " if share else ""
    )
    scope = f" From their latest {LATEST_POSTS:,} posts." * (profile.member.posts > LATEST_POSTS)
    st.caption(f"{listed}An unlisted effect may still be real.{scope}")


def _threads(profile: MemberProfile) -> None:
    if not profile.threads:
        return
    st.subheader("Threads behind the score")
    columns = {
        "Agreement": [thread.agreement for thread in profile.threads],
        "Thread": [thread.title for thread in profile.threads],
        "Drugs": [", ".join(thread.drugs) for thread in profile.threads],
    }
    config = {
        "Agreement": st.column_config.NumberColumn(format="%+.2f"),
        "Thread": st.column_config.TextColumn(width=240),
    }
    if (row := picked_row(columns, "member-threads", column_config=config)) is not None:
        go_to("threads", thread=profile.threads[row].thread_id)
    cut = profile.interval is not None and profile.interval.n > len(profile.threads)
    st.caption(
        "Above 0, their words and reports fit the listed effects of the thread's drugs better "
        f"than the average member's do.{' The best and the worst are shown.' * cut}"
    )


def _posts(project: Project, profile: MemberProfile) -> None:
    st.subheader("Posts")
    member_id = profile.member.id
    found = search_posts(project, PostFilter(member=member_id), order="newest", limit=POSTS)
    show_hits(project, found.hits, member=member_id)
    if found.total > POSTS:
        link("threads", f"All {found.total:,} posts", icon=":material/forum:", member=member_id)
