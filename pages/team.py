"""Team: accounts, invitations and the record of changes."""

from datetime import UTC, datetime
from urllib.parse import urljoin, urlsplit

import streamlit as st

from neat.errors import NeatError
from neat.workflows import accounts
from neat.workflows.access.credentials import MIN_PASSWORD_LENGTH
from neat.workflows.access.hosts import is_loopback
from neat.workflows.access.sign_in import change_password
from neat.workflows.project import Project, Role
from pages.widgets.links import link
from pages.widgets.session import current_project
from pages.widgets.tabs import show_open_tab
from pages.widgets.text import literal, showing_errors

ROLES = (
    "**Viewers** read. **Annotators** also label and start analyses. "
    "**Admins** also import, export labels, decide disagreements and manage the team."
)

# Streamlit drops a tab's parameter on leaving the screen, and a link to Study needs its "view".
TAB = "tab"


def render() -> None:
    project = current_project()
    st.title("Team")
    if not accounts.has_accounts(project):
        return show_open_tab({"People": _first_account, "Changes": _changes}, project, key=TAB)
    if not project.actor.may_act_as(Role.ADMIN):
        return _own_account(project)
    views = {"People": _people, "My account": _own_account, "Changes": _changes}
    return show_open_tab(views, project, key=TAB)


def _people(project: Project) -> None:
    st.caption(ROLES)
    _invitation_form(project)
    for account in accounts.list_accounts(project):
        _account_row(project, account)


def _first_account(project: Project) -> None:
    st.write(
        "You are working alone, so there is no sign-in. To invite colleagues, first make your "
        "own admin account. It keeps your labels, and from then on everybody signs in."
    )
    with st.form("first-account", width=420), showing_errors():
        name = st.text_input("Your name", max_chars=accounts.MAX_NAME_LENGTH)
        passwords = _password_fields("Password")
        if st.form_submit_button("Create my account", type="primary"):
            accounts.add_account(project, name, _agreed(*passwords))
            st.rerun()


def _password_fields(label: str) -> tuple[str, str]:
    first = st.text_input(f"{label} ({MIN_PASSWORD_LENGTH} or more characters)", type="password")
    return first, st.text_input("Repeat it", type="password")


def _agreed(password: str, repeated: str) -> str:
    if password != repeated:
        raise NeatError("The two passwords differ.")
    return password


def _own_account(project: Project) -> None:
    st.write(f"You are **{literal(project.actor.name)}**, with the {project.actor.role} role.")
    with st.form("password", width=420), showing_errors():
        old = st.text_input("Current password", type="password")
        passwords = _password_fields("New password")
        if st.form_submit_button("Change it and sign in again"):
            change_password(project, old, _agreed(*passwords))
            st.rerun()
    if st.button("Sign out on all devices"):
        accounts.revoke(project, project.actor.name)
        st.rerun()


def _invitation_form(project: Project) -> None:
    with st.form("invite", clear_on_submit=True, width=720), showing_errors():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.text_input("Name of a new colleague", max_chars=accounts.MAX_NAME_LENGTH)
            role = st.selectbox("Role", list(Role), index=1, width=150)
            submitted = st.form_submit_button("Invite", type="primary")
        taken = {account.name.casefold() for account in accounts.list_accounts(project)}
        if submitted and name.strip().casefold() in taken:
            raise NeatError(f"{name} already has an account. For a new password, use its Actions.")
        if submitted:
            _show_invitation(name, accounts.invite(project, name, role))


def _show_invitation(name: str, token: str) -> None:
    st.write(f"Send this link to {literal(name)}. It works once, within 7 days.")
    st.code(urljoin(st.context.url or "/", f"/join?token={token}"), language=None, wrap_lines=True)
    if is_loopback(urlsplit(st.context.url or "").hostname or ""):
        st.caption(
            "This link works only on this machine. For colleagues elsewhere, serve NEAT under a "
            "name that they can reach (see Deployment in the docs), and use that name in the link."
        )


def _account_row(project: Project, account: accounts.Account) -> None:
    name, disabled = account.name, account.state == "disabled"
    with st.container(border=True, width=720), showing_errors():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{literal(name)}** · {account.role} · {account.state}", width="stretch")
            role_changes = {f"Make {role}": role for role in Role if role != account.role}
            others = ["Enable"] if disabled else ["New invitation", "Sign out", "Disable"]
            action = st.menu_button("Actions", [*role_changes, *others], key=f"actions-{name}")
        if action == "New invitation":
            _show_invitation(name, accounts.invite(project, name))
        elif action == "Sign out":
            accounts.revoke(project, name)
            st.toast(f"{literal(name)} is signed out on all devices.")
        elif action in role_changes:
            accounts.change_role(project, name, role_changes[action])
            st.rerun()
        elif action:
            accounts.set_disabled(project, name, not disabled)
            st.rerun()


def _changes(project: Project) -> None:
    rows = [
        {
            "When (UTC)": f"{datetime.fromtimestamp(event.created_at, UTC):%Y-%m-%d %H:%M}",
            "Who": event.actor,
            "What": event.action.capitalize(),
            "Detail": _in_words(event.detail),
        }
        for event in accounts.recent_changes(project)
    ]
    if rows:
        st.dataframe(rows, hide_index=True, alt="The latest changes to the project")
    else:
        st.info("Nothing has been changed yet.")
    link("study", "Changes to answers, decisions, spans and notes", view="changes")


def _in_words(detail: object) -> str:
    match detail:
        case dict():
            return "; ".join(f"{k.replace('_', ' ')}: {_in_words(v)}" for k, v in detail.items())
        case list():
            return ", ".join(map(_in_words, detail))
        case bool():
            return "yes" if detail else "no"
    return "none" if detail is None else " ".join(str(detail).split())
