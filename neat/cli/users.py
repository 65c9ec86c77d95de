"""Commands that manage accounts."""

import sys
from pathlib import Path
from typing import Literal

import click

from neat.cli.base import (
    command_group,
    json_option,
    open_project,
    print_json,
    print_line,
    print_table,
    project_option,
    say,
)

user = command_group("user", "Manage accounts. Once there is one, everybody signs in.")

RoleName = Literal["viewer", "annotator", "admin"]
role_option = click.option(
    "--role",
    type=click.Choice(["viewer", "annotator", "admin"]),
    help="Default: admin for the first account, then annotator.",
)


@user.command()
@click.argument("name")
@role_option
@project_option
def add(name: str, role: str | None, project: Path | None) -> None:
    """Add an account. The password is asked for, or read as a line of standard input."""
    from neat.workflows.accounts import add_account

    opened = open_project(project, create=True)
    if sys.stdin.isatty():
        password = click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    account = add_account(opened, name, password, role)
    say(f"Added {account.name} as {account.role}.")


@user.command()
@click.argument("name")
@role_option
@click.option("--url", default="http://127.0.0.1:8501", help="Where the app is served.")
@project_option
def invite(name: str, role: str | None, url: str, project: Path | None) -> None:
    """Print a one-time link with which somebody chooses a password, or a new one."""
    from neat.workflows import accounts

    token = accounts.invite(open_project(project), name, role)
    print_line(f"{url.rstrip('/')}/join?token={token}")


@user.command("list")
@project_option
@json_option
def list_users(project: Path | None, as_json: bool) -> None:
    """List the accounts."""
    from neat.workflows.accounts import Account, list_accounts

    accounts = list_accounts(open_project(project))
    if as_json:
        print_json({"users": accounts})
    else:
        print_table(Account._fields, accounts)


@user.command("role")
@click.argument("name")
@click.argument("role", type=click.Choice(["viewer", "annotator", "admin"]))
@project_option
def set_role(name: str, role: str, project: Path | None) -> None:
    """Change somebody's role."""
    from neat.workflows.accounts import change_role

    change_role(open_project(project), name, role)


@user.command()
@click.argument("name")
@project_option
def disable(name: str, project: Path | None) -> None:
    """Lock an account. Its labels stay."""
    from neat.workflows.accounts import set_disabled

    set_disabled(open_project(project), name, True)


@user.command()
@click.argument("name")
@project_option
def enable(name: str, project: Path | None) -> None:
    """Unlock an account."""
    from neat.workflows.accounts import set_disabled

    set_disabled(open_project(project), name, False)


@user.command()
@click.argument("name")
@project_option
def revoke(name: str, project: Path | None) -> None:
    """Sign somebody out on every device."""
    from neat.workflows import accounts

    accounts.revoke(open_project(project), name)
