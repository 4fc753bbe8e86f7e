"""Actions on the accounts of the web application."""

from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.accounts.credentials import Credential, Credentials
from pagesieve.store.accounts.users import User, Users, hashed
from pagesieve.store.names import checked_name, unknown
from pagesieve.store.workspace import Workspace

WELCOME_PATH = "welcome?key="
"""What a one-time link has before its key."""


def add_user(
    workspace: Workspace,
    name: str,
    *,
    role: str | None = None,
    password: str | None = None,
) -> User:
    """Add an account: by default a member or, if it is the first, an admin.

    Without a password it needs `invite`.
    """
    users = Users(workspace.database)
    if not role:
        role = "member" if users.all() else "admin"

    password_hash = "" if password is None else hashed(password)
    return users.add(name, role, password_hash)


def list_users(workspace: Workspace) -> list[User]:
    """List the accounts, by name."""
    return Users(workspace.database).all()


def remove_user(workspace: Workspace, name: str) -> None:
    """Remove an account, which ends its sessions and tokens. Its labels stay."""
    users = Users(workspace.database)
    users.remove(users.find(name))


def set_role(workspace: Workspace, name: str, role: str) -> User:
    """Make a user a member, trainer, operator or admin."""
    users = Users(workspace.database)
    users.set_role(users.find(name), role)
    return users.find(name)


def set_password(workspace: Workspace, name: str, password: str) -> None:
    """Set a password, which ends the user's sessions, tokens and links."""
    users = Users(workspace.database)
    users.set_password(users.find(name), hashed(password))


def invite(workspace: Workspace, name: str | None = None) -> str | None:
    """Return the path of a one-time link on which a user sets a password. Earlier links end.

    Without a name, the link makes the first administrator; None if there is one.
    """
    users = Users(workspace.database)
    user = users.find(name) if name else None
    if user is None and users.has_admin():
        return None

    links = _links(workspace)
    links.revoke(*links.of(user))
    key = links.issue(user)
    return WELCOME_PATH + key


def invitation(workspace: Workspace, key: str) -> Credential:
    """Return the one-time link with this key, or refuse it if it is no longer valid."""
    link = _links(workspace).find(key)
    if link and link.user:
        return link

    # A link without a user makes the first administrator, so it is void once there is one.
    if link and not Users(workspace.database).has_admin():
        return link
    raise PagesieveError(
        "This link has been used or has expired. Ask an administrator for a new one."
    )


def accept_invitation(workspace: Workspace, key: str, name: str, password: str) -> User:
    """Use up a one-time link to set a password. `name` counts only for the first administrator."""
    # Hashing is slow, so a bad key is refused before it, and the transaction begins after it.
    invitation(workspace, key)
    password_hash = hashed(password)

    users = Users(workspace.database)
    with workspace.database.transaction():
        link = invitation(workspace, key)  # Somebody may have used it meanwhile.
        _links(workspace).revoke(link)
        user = link.user or users.add(name, "admin")
        users.set_password(user, password_hash)
    return users.find(user.name)


def add_token(workspace: Workspace, user: str, name: str) -> str:
    """Make an API token with the user's role. It is shown only this once."""
    owner = Users(workspace.database).find(user)
    name = checked_name("token", name)

    tokens = _tokens(workspace)
    taken = {token.name for token in tokens.of(owner)}
    if name in taken:
        raise PagesieveError("The token {name!r} exists. Choose another name.", name=name)
    return tokens.issue(owner, name)


def list_tokens(workspace: Workspace, user: str) -> list[Credential]:
    """List a user's API tokens, without their secrets."""
    owner = Users(workspace.database).find(user)
    return _tokens(workspace).of(owner)


def remove_token(workspace: Workspace, user: str, name: str) -> None:
    """Revoke one of a user's API tokens."""
    by_name = {token.name: token for token in list_tokens(workspace, user)}
    if name not in by_name:
        raise unknown("token", name, by_name)
    _tokens(workspace).revoke(by_name[name])


def _links(workspace: Workspace) -> Credentials:
    return Credentials(workspace.database, "link")


def _tokens(workspace: Workspace) -> Credentials:
    return Credentials(workspace.database, "token")
