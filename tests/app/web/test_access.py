import re

import pytest
from fastapi.routing import iter_route_contexts
from web_app import PASSWORD, said

from pagesieve.app.web.access import MAX_BODY
from pagesieve.store.accounts.users import ROLES

# Written down apart from the application, so that a new route fails here until somebody decides
# who may use it.
RULES = {
    "anybody": r"GET /(static/\{name:path\}|logo|api/health)|\w+ /(sign-in|sign-out|welcome)",
    "visitor": r"GET /(|feed|why|filter/.*|embedding/.*|opensearch.*|api/(search|suggest|topics))",
    "member": r"\w+ /(account|saved|check|page)(/.*)?|GET /api/openapi.json|\w+ /api/classify",
    "trainer": r"\w+ /(editing|training|jobs|api/labels|api/models|api/jobs)(/.*)?",
    "operator": r"\w+ /operations(/.*)?|GET /metrics",
    "admin": r"\w+ /admin(/.*)?",
}


def every_route(web):
    found = [
        (method, route.path)
        for route in iter_route_contexts(web.app.routes)
        for method in route.methods
    ]
    return sorted(found, key=lambda route: route[1] == "/sign-out")


def ask(client, method, path, csrf):
    """With nothing filled in, so that a route which lets the request through changes nothing."""
    options = {"headers": {"X-CSRF-Token": csrf}} | (
        {"data": {"csrf": csrf}} if "/api/" not in path else {}
    )
    return client.request(method, re.sub(r"\{.*?\}", "999", path), allow_redirects=False, **options)


def is_refused(answer):
    return answer.status_code in (401, 403) or answer.headers.get("Location", "").startswith(
        "/sign-in"
    )


@pytest.mark.parametrize("public", [True, False])
def test_every_route_admits_exactly_the_roles_of_its_rule(workspace, start_web, public):
    workspace.index(create=True)
    web = start_web(f"public = {str(public).lower()}")
    for rank, role in enumerate([None, *ROLES]):
        allowed = {"anybody", *ROLES[:rank], *["visitor"] * bool(public or role)}
        client, program = web.client(role), web.api(role) if role else web.client()
        csrf = client.csrf()
        for method, path in every_route(web):
            rules = [
                rule for rule, pattern in RULES.items() if re.fullmatch(pattern, f"{method} {path}")
            ]
            assert len(rules) == 1, f"{method} {path} has no rule."
            answer = ask(client, method, path, csrf)
            assert is_refused(answer) == (rules[0] not in allowed), (
                role,
                method,
                path,
                answer.status_code,
            )
            assert answer.status_code < 500, (role, method, path)
            assert answer.headers["Content-Security-Policy"].startswith("default-src 'none'")
            # A token stands for its user in the API, and for nobody elsewhere.
            is_api = path.startswith(("/api/", "/metrics"))
            by_token = allowed if is_api else {"anybody", *["visitor"] * public}
            if method == "GET" or path.startswith("/api/"):
                assert is_refused(ask(program, method, path, "")) == (rules[0] not in by_token), (
                    role,
                    method,
                    path,
                )


def test_no_change_is_made_without_the_forms_token(web):
    client, foreign = web.client("admin"), web.client("member").csrf()
    for method, path in every_route(web):
        for csrf in ("", foreign) if method != "GET" else ():
            assert ask(client, method, path, csrf).status_code == 403, (method, path)


def test_no_link_leads_to_a_host_named_in_the_path(web):
    assert 'href="//' not in web.client().get("//elsewhere.example/").text


def test_oversized_request_is_refused_unread(web):
    answer = web.client().post("/sign-in", data=b"x" * (MAX_BODY + 1))
    assert answer.status_code == 413

    answer = web.client("member").post("/api/classify", data=b"x" * (MAX_BODY + 1))
    assert answer.status_code == 413 and "8 MiB" in answer.json()["error"]


def test_only_a_user_may_send_a_field_of_several_megabytes(web):
    form = {"name": "x" * 3_000_000, "password": "wrong"}
    assert "send less" in said(web.client().submit("/sign-in", **form))
    assert "is wrong" in said(web.client("member").submit("/sign-in", **form))


def test_every_link_and_cookie_stays_under_the_path_prefix(workspace, start_web, browse):
    workspace.index(create=True)
    web = start_web('url = "http://portal.example/umwelt/"')
    web.user("admin")
    page = browse(web, path="/admin/users")
    page.get_by_label("Name").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    assert page.url == f"{web.url}/admin/users" and {x["path"] for x in page.context.cookies()} == {
        "/umwelt"
    }
    client = web.client("admin")
    for path in (
        path for method, path in every_route(web) if method == "GET" and "/api/" not in path
    ):
        links = re.findall(r'(?:href|src|action|data-\w+)="(/[^"]*)"', client.get(path).text)
        assert [link for link in links if not link.startswith("/umwelt/")] == [], path
    assert client.get(web.url.removesuffix("/umwelt") + "/sign-in").ok
