"""A user's own password and API tokens."""

from fastapi import Response

import pagesieve
from pagesieve.app.web.access import routes
from pagesieve.app.web.forms import Text
from pagesieve.app.web.new_secrets import MINUTES, keep_secret, new_secret_of
from pagesieve.app.web.sessions import authenticate, begin_session, require_same_password
from pagesieve.app.web.visit import CurrentVisit
from pagesieve.plugin.errors import NotFound

router = routes("member", "/account")


@router.get("")
def show_account(visit: CurrentVisit) -> Response:
    tokens = pagesieve.list_tokens(visit.workspace, visit.signed_in.name)
    return visit.page("accounts/account.html", tokens=tokens)


@router.post("/password")
def change_password(
    visit: CurrentVisit,
    current: Text = "",
    password: Text = "",
    again: Text = "",
) -> Response:
    """Set a new password. That ends every session, so this browser gets a new one."""
    user = authenticate(visit, visit.signed_in.name, current)
    require_same_password(visit, password, again)

    pagesieve.set_password(visit.workspace, user.name, password)
    begin_session(visit, user)

    notice = visit._("Your password is changed. Your other sessions and your tokens have ended.")
    return visit.redirect("/account", notice)


@router.post("/tokens")
def add_token(visit: CurrentVisit, name: Text) -> Response:
    """Make a token. Sending the form twice, as a double click does, makes only one."""
    name = name.strip()
    with visit.workspace.database.transaction():
        if not new_secret_of(visit, "token", name):
            token = pagesieve.add_token(visit.workspace, visit.signed_in.name, name)
            keep_secret(visit, "token", name, token)
    return visit.redirect("/account/tokens", name=name)


@router.get("/tokens")
def show_token(visit: CurrentVisit, name: str = "") -> Response:
    """Show a token that was just made, or say how to get another."""
    tokens = pagesieve.list_tokens(visit.workspace, visit.signed_in.name)
    return visit.page(
        "accounts/token.html",
        name=name,
        secret=new_secret_of(visit, "token", name),
        exists=any(token.name == name for token in tokens),
        minutes=MINUTES,
    )


@router.post("/tokens/remove")
def remove_token(visit: CurrentVisit, name: Text) -> Response:
    try:
        pagesieve.remove_token(visit.workspace, visit.signed_in.name, name)
        notice = visit._("The token %(name)s has ended.", name=name)
    except NotFound:
        notice = visit._("The token %(name)s had already ended.", name=name)
    return visit.redirect("/account", notice)
