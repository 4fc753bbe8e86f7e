"""Signing in and out, and taking up a one-time link."""

from fastapi import Response

from pagesieve.app.actions.accounts.users import accept_invitation, invitation
from pagesieve.app.web.access import ANYBODY, routes
from pagesieve.app.web.forms import Text
from pagesieve.app.web.sessions import (
    authenticate,
    begin_session,
    end_session,
    require_same_password,
)
from pagesieve.app.web.unsent_forms import unsent_form
from pagesieve.app.web.visit import CurrentVisit, Visit
from pagesieve.store.accounts.credentials import new_secret

router = routes(ANYBODY)


@router.get("/sign-in")
def sign_in_form(visit: CurrentVisit, next: str = "/") -> Response:
    _tie_form_to_browser(visit)
    has_unsent_form = unsent_form(visit, next) is not None
    return visit.page("accounts/sign_in.html", next=next, has_unsent_form=has_unsent_form)


@router.post("/sign-in")
def sign_in(
    visit: CurrentVisit,
    name: Text = "",
    password: Text = "",
    next: Text = "/",
) -> Response:
    """Begin a session, and go on to the page that the user came for."""
    user = authenticate(visit, name, password)
    begin_session(visit, user)
    return visit.redirect(next)


@router.post("/sign-out")
def sign_out(visit: CurrentVisit) -> Response:
    """End the session, and stay on the page. One that takes a role then asks to sign in."""
    end_session(visit)
    return visit.redirect(visit.here, visit._("You are signed out."))


@router.get("/welcome")
def welcome_form(visit: CurrentVisit, key: str = "") -> Response:
    """Ask the holder of a one-time link to choose a password."""
    invited = invitation(visit.workspace, key).user
    _tie_form_to_browser(visit)
    return visit.page("accounts/welcome.html", key=key, invited=invited)


@router.post("/welcome")
def welcome(
    visit: CurrentVisit,
    key: Text = "",
    name: Text = "",
    password: Text = "",
    again: Text = "",
) -> Response:
    """Use up a one-time link: set the password, and sign the user in."""
    require_same_password(visit, password, again)
    user = accept_invitation(visit.workspace, key, name, password)
    begin_session(visit, user)
    return visit.redirect("/", visit._("Your password is set, and you are signed in."))


def _tie_form_to_browser(visit: Visit) -> None:
    """Give a browser without a session a cookie, from which the form's CSRF token follows."""
    if not visit.cookies["session"]:
        visit.cookies["session"] = new_secret()
