"""How a study is set up: its targets, their guidelines, and how many people label each post."""

import re
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection

from db.labelling import labels as queries
from db.labelling.answers import active_target_ids
from db.settings import record_event
from neat.annotation import guidelines
from neat.annotation.overlap import Overlap
from neat.errors import NeatError
from neat.workflows.labels import Target, get_target
from neat.workflows.project import Project, Role

MAX_PEOPLE = 20
MAX_TITLE = 40
MAX_GUIDELINE = 20_000
_NAME = re.compile(r"\w[\w-]{0,39}")


def guideline_of(target: Target) -> str:
    return target.guideline or guidelines.BUILT_IN.get(target.built_in or "", "")


def add_target(project: Project, name: str, *, title: str = "", guideline: str = "") -> Target:
    """A new yes-or-no question about posts. It gets its own model once it has labels."""
    project.require(Role.ADMIN)
    title = _checked_title(title or name.replace("_", " ").capitalize())
    values = {"name": name, "title": title, "guideline": _checked_guideline(guideline)}
    with project.store.write() as connection:
        _check_name(connection, name)
        _check_title_is_free(connection, title)
        queries.add_target(connection, **values)
        record_event(connection, project.actor.name, "added a target", **values)
    return get_target(project, name)


def edit_target(
    project: Project,
    name: str,
    *,
    new_name: str | None = None,
    title: str | None = None,
    guideline: str | None = None,
) -> Target:
    """Change whichever are given, or nothing if one of them is refused. Labels stay."""
    target, values = get_target(project, name), dict[str, str | None]()
    if new_name is not None:
        values["name"] = new_name
    if title is not None:
        values["title"] = _checked_title(title)
    if guideline is not None:
        text = _checked_guideline(guideline)
        values["guideline"] = (
            None if text == guidelines.BUILT_IN.get(target.built_in or "") else text
        )
    return _change(project, target, "edited a target", **values)


def rename_target(
    project: Project, name: str, new_name: str | None = None, *, title: str | None = None
) -> Target:
    """Change the name in commands and exports, the title on screen, or both. Labels stay."""
    return edit_target(project, name, new_name=new_name, title=title)


def retire_target(project: Project, name: str) -> Target:
    """Stop asking this question. Its answers stay, and it can be brought back."""
    return _change(project, get_target(project, name), "retired a target", retired=True)


def restore_target(project: Project, name: str) -> Target:
    return _change(project, get_target(project, name), "restored a target", retired=False)


def set_guideline(project: Project, name: str, text: str) -> Target:
    """An empty text brings back the built-in guideline, if the target has one."""
    return edit_target(project, name, guideline=text)


def _change(project: Project, target: Target, action: str, **values: Any) -> Target:
    project.require(Role.ADMIN)
    changed = {field: value for field, value in values.items() if value != getattr(target, field)}
    if changed:
        with project.store.write() as connection:
            if "name" in changed:
                _check_name(connection, changed["name"], target.id)
            if "title" in changed:
                _check_title_is_free(connection, changed["title"], target.id)
            if changed.get("retired") and active_target_ids(connection) == {target.id}:
                raise NeatError(f"{target.name!r} is the only target in use. Add another first.")
            queries.change_target(connection, target.id, **changed)
            record_event(connection, project.actor.name, action, target=target.name, **changed)
    return target._replace(**changed)


def _check_name(connection: Connection, name: str, target_id: int = 0) -> None:
    if not _NAME.fullmatch(name):
        raise NeatError(
            f"{name!r} cannot name a target, because names become column names in exports. "
            "Use up to 40 letters, digits, hyphens and underscores."
        )
    if queries.is_name_taken(connection, name, apart_from=target_id):
        raise NeatError(f"The name {name!r} belongs to another target, maybe a retired one.")


def _check_title_is_free(connection: Connection, title: str, target_id: int = 0) -> None:
    if queries.is_title_taken(connection, title, apart_from=target_id):
        raise NeatError(
            f"The title {title!r} belongs to another target, maybe a retired one. "
            "Annotators could not tell the two questions apart."
        )


def _checked_title(title: str) -> str:
    title = " ".join(title.split())
    if not 0 < len(title) <= MAX_TITLE:
        raise NeatError(f"The title {title!r} must have 1 to {MAX_TITLE} characters.")
    return title


def _checked_guideline(text: str) -> str | None:
    if len(text) > MAX_GUIDELINE:
        raise NeatError(
            f"The guideline has {len(text):,} characters, and the limit is {MAX_GUIDELINE:,}."
        )
    return text.strip() or None


def span_guideline(project: Project) -> str:
    return project.setting("span_guideline", guidelines.SPANS)


def set_span_guideline(project: Project, text: str) -> None:
    """An empty text brings back the built-in one."""
    project.change_setting("span_guideline", _checked_guideline(text))


def study_overlap(project: Project) -> Overlap:
    return Overlap(**project.setting("overlap", {}))


def set_overlap(project: Project, *, people: int = 1, double_share: float = 0.0) -> None:
    """Every post goes to `people` annotators, and `double_share` of the posts to at least two."""
    if not 1 <= people <= MAX_PEOPLE:
        raise NeatError(f"{people} people cannot label each post. Choose 1 to {MAX_PEOPLE}.")
    if not 0 <= double_share <= 1:
        raise NeatError(f"{double_share} is not a share. Give a number from 0 to 1, such as 0.2.")
    project.change_setting("overlap", asdict(Overlap(people, double_share)))
