"""The administrator's list of users and their roles."""

from fastapi import Response

import pagesieve
from pagesieve.app.actions.accounts.users import WELCOME_PATH
from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import Text
from pagesieve.app.web.new_secrets import MINUTES, keep_secret, new_secret_of
from pagesieve.app.web.visit import CurrentVisit, Visit
from pagesieve.plugin.errors import NotFound
from pagesieve.store.accounts.credentials import Credential, Credentials
from pagesieve.store.accounts.users import User, Users, folded

router = routes("admin", "/admin/users")


@router.get("")
def list_users(visit: CurrentVisit) -> Response:
    users = pagesieve.list_users(visit.workspace)
    return visit.page("accounts/users.html", users=users)


@router.post("")
def add_user(visit: CurrentVisit, role: Text, name: Text = "") -> Response:
    """Add a user, and show the link that lets them in. A double click adds them once."""
    with visit.workspace.database.transaction():
        if not _was_just_added(visit, name, role):
            user = pagesieve.add_user(visit.workspace, name, role=role)
            _make_link(visit, user)
    return visit.redirect("/admin/users/link", name=_find_user(visit, name).name)


@router.get("/edit")
def show_user(visit: CurrentVisit, name: str) -> Response:
    user = _find_user(visit, name)
    return visit.page("accounts/user.html", user=user, open_link=_open_link(visit, user))


@router.post("/link")
def invite(visit: CurrentVisit, name: Text, replaces: Text = "") -> Response:
    """Make a one-time link with which the user sets a password.

    `replaces` is the time of the link that the form knew of. So sending the same form again does
    not end the link that it made.
    """
    user = _find_user(visit, name)
    with visit.workspace.database.transaction():
        link = _open_link(visit, user)
        is_unknown_to_form = link is not None and link.created.isoformat() != replaces
        if not (is_unknown_to_form and _new_key(visit, user)):
            _make_link(visit, user)
    return visit.redirect("/admin/users/link", name=user.name)


@router.get("/link")
def show_link(visit: CurrentVisit, name: str) -> Response:
    """Show a link that was just made, or offer to make another."""
    user = _find_user(visit, name)
    key = _new_key(visit, user)
    return visit.page(
        "accounts/link.html",
        user=user,
        secret=visit.full_url(f"/{WELCOME_PATH}{key}") if key else None,
        open_link=_open_link(visit, user),
        minutes=MINUTES,
    )


@router.post("/role")
def set_role(visit: CurrentVisit, name: Text, role: Text) -> Response:
    """Change a role. An administrator who steps down can no longer go back to the list."""
    before = _find_user(visit, name)
    user = pagesieve.set_role(visit.workspace, name, role)
    stepped_down = user.id == visit.signed_in.id and not user.may("admin")

    if user.role == before.role:
        notice = visit._("%(name)s already has this role. Nothing has changed.", name=user.name)
    else:
        notice = visit._("The role of %(name)s is saved.", name=user.name)
    return visit.redirect("/" if stepped_down else "/admin/users", notice)


@router.post("/remove")
def remove_user(visit: CurrentVisit, name: Text) -> Response:
    try:
        pagesieve.remove_user(visit.workspace, name)
        notice = visit._("The account of %(name)s is removed.", name=name)
    except NotFound:
        notice = visit._("The account of %(name)s had already been removed.", name=name)
    return visit.redirect("/admin/users", notice)


def _find_user(visit: Visit, name: str) -> User:
    return Users(visit.workspace.database).find(name)


def _was_just_added(visit: Visit, name: str, role: str) -> bool:
    """Tell whether this session has just invited a new user of this name and role."""
    if not new_secret_of(visit, "link", folded(name)):
        return False

    user = _find_user(visit, name)
    return user.role == role and not user.has_password


def _make_link(visit: Visit, user: User) -> None:
    path = pagesieve.invite(visit.workspace, user.name)
    assert path
    keep_secret(visit, "link", folded(user.name), path.removeprefix(WELCOME_PATH))


def _new_key(visit: Visit, user: User) -> str | None:
    """Return the key of the link that this session has just made for the user."""
    return new_secret_of(visit, "link", folded(user.name))


def _open_link(visit: Visit, user: User) -> Credential | None:
    """Return the user's link that is neither used nor expired. There is at most one."""
    links = Credentials(visit.workspace.database, "link").of(user)
    return links[0] if links else None
