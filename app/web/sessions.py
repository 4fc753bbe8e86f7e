"""Checking a password, and beginning and ending a browser's session."""

from pagesieve.app.web.visit import Visit
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.accounts.credentials import Credentials
from pagesieve.store.accounts.sign_in_limit import SignInLimit
from pagesieve.store.accounts.users import User, Users


def authenticate(visit: Visit, name: str, password: str) -> User:
    """Return the user with this name and password. Wrong guesses count towards a limit."""
    database = visit.workspace.database
    client = visit.request.client
    address = client.host if client else ""
    limit = SignInLimit(database, name, address)
    limit.count_attempt()

    user = Users(database).verified(name, password)
    if not user and visit.user and visit.user.name == name:
        raise PagesieveError(visit._("The current password is wrong."))
    if not user:
        raise PagesieveError(visit._("The name or the password is wrong."))

    limit.clear()
    return user


def require_same_password(visit: Visit, password: str, again: str) -> None:
    """Refuse a new password that was not typed the same way twice."""
    if password != again:
        raise PagesieveError(visit._("The two passwords differ. Type them again."))


def begin_session(visit: Visit, user: User) -> None:
    """Sign the user in with a new secret, so that one planted beforehand is worth nothing."""
    end_session(visit)
    sessions = Credentials(visit.workspace.database, "session")
    visit.cookies["session"] = sessions.issue(user)


def end_session(visit: Visit) -> None:
    """Revoke this browser's session, if it has one, and delete its cookie."""
    sessions = Credentials(visit.workspace.database, "session")
    session = sessions.find(visit.cookies["session"])
    if session:
        sessions.revoke(session)
    visit.cookies["session"] = ""
