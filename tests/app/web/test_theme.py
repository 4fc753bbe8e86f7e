"""The operator's own templates and static files."""

import re

import pytest
from lxml import html
from manual import examples
from web_app import assert_accessible, said

import pagesieve
from pagesieve.app.web.application import create_app

THEME = 'theme = "theme"'
EXTENDS = '{% extends "default/layout.html" %}\n'
IMAGE = '<svg xmlns="http://www.w3.org/2000/svg" width="32" height="32"/>'


def write(folder, name, content):
    path = folder / "theme" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def start(folder, theme="theme"):
    (folder / "pagesieve.toml").write_text(f'[web]\ntheme = "{theme}"')
    return create_app(pagesieve.Workspace(folder))


def test_manuals_theme_changes_every_page(workspace, start_web, browse):
    write(workspace.folder, "static/custom.css", *examples("developer.md", "css"))
    write(workspace.folder, "templates/layout.html", *examples("developer.md", "jinja"))
    write(workspace.folder, "static/arms.svg", IMAGE)
    write(workspace.folder, "static/fonts/town.woff2", "no real font")
    write(
        workspace.folder,
        "templates/portal/results.html",
        '{% extends "default/portal/results.html" %}'
        "{% block content %}<p>Asked: {{ params.q }}</p>{{ super() }}{% endblock %}",
    )
    web = start_web(f'{THEME}\nurl = "http://portal.example/umwelt"')

    page = browse(web, path="/?q=<b>Deich</b>")
    assert page.get_by_text("Asked: <b>Deich</b>").is_visible()
    assert page.get_by_alt_text("Musterstadt").evaluate("image => image.naturalWidth") == 32
    colour = page.locator(".masthead").evaluate("top => getComputedStyle(top).borderTopColor")
    assert colour == "rgb(29, 79, 145)"
    assert_accessible(page)
    loaded = page.evaluate(
        "performance.getEntriesByType('resource').map(file => [file.name, file.responseStatus])"
    )
    assert [f"{web.url}/static/fonts/town.woff2", 200] in loaded

    page.goto(f"{web.url}/")
    colour = page.locator(".hero button").evaluate("find => getComputedStyle(find).backgroundColor")
    red, green, blue = map(float, re.findall(r"[\d.]+", colour))
    assert blue > green > red

    for path in ("/", "/sign-in", "/nowhere"):
        assert "a service of the town" in said(web.client().get(path))
    assert "a service of the town" not in said(start_web().client().get("/"))


def test_changed_file_is_not_hidden_by_a_cache(workspace, start_web):
    write(workspace.folder, "static/logo.svg", IMAGE)
    client = start_web(THEME).client()

    def last_stylesheet():
        return html.fromstring(client.get("/").text).xpath("//link[@rel='stylesheet']/@href")[-1]

    assert "portal.css" in last_stylesheet()
    write(workspace.folder, "static/custom.css", "a {}")
    first = last_stylesheet()
    assert "immutable" in client.get(first).headers["Cache-Control"]
    write(workspace.folder, "static/custom.css", "a, b {}")
    assert last_stylesheet() != first
    assert client.get(last_stylesheet()).text == "a, b {}"

    logo = client.get("/static/logo.svg")  # As a stylesheet asks for it, with no checksum.
    assert (logo.text, logo.headers["Cache-Control"]) == (IMAGE, "no-cache")
    known = {"If-None-Match": logo.headers["ETag"]}
    assert client.get("/static/logo.svg", headers=known).status_code == 304
    write(workspace.folder, "static/logo.svg", f"{IMAGE}\n")
    assert client.get("/static/logo.svg", headers=known).status_code == 200


def test_nothing_outside_the_static_folder_is_served(workspace, start_web):
    settings = workspace.folder / "pagesieve.toml"
    static = write(workspace.folder, "static/.hidden", "secret").parent
    write(workspace.folder, "static-old/a.css", "secret")
    (static / "link.css").symlink_to(settings)
    (static / "up").symlink_to(workspace.folder)
    (static / "loop").symlink_to("loop")
    client = start_web(THEME).client()

    names = ["..%2F..%2Fpagesieve.toml", "..%2Fstatic-old%2Fa.css", str(settings), ".hidden"]
    names += ["link.css", "up/pagesieve.toml", "up", "loop", "a%00", "a" * 5000, ""]
    for name in names:
        assert client.get(f"/static/{name}").status_code == 404, name


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("templates/layout.html", EXTENDS + "{% blok a %}", r"layout.html:2: .*unknown tag 'blok'"),
        ("templates/part.html", "{{ 1 | nosuch }}", "part.html:1: No filter named 'nosuch'"),
        ("templates/layout.html", '{% extends "layout.html" %}', "write 'default/layout.html'"),
        ("templates/part.html", '{% include "gone.html" %}', "part.html: .* 'gone.html'"),
        (
            "templates/layout.html",
            EXTENDS + "{% block footer %}{{ portal_nmae }}{% endblock %}",
            "layout.html:2: 'portal_nmae' is undefined",
        ),
        ("templates/layout.html", "Grün".encode("latin-1"), "layout.html is not UTF-8"),
        ("templates/part.html", "{{ asset('arms.svg') }}", "part.html: .* 'static/arms.svg'"),
        ("templates/part.html", "{{ ui.style('print.css') }}", "no file 'static/print.css'"),
        ("custom.css", "", "Move it into .*static"),
    ],
)
def test_broken_theme_is_refused_at_the_start_in_one_line(tmp_path, name, content, expected):
    write(tmp_path, name, content)
    with pytest.raises(pagesieve.PagesieveError, match=expected) as refusal:
        start(tmp_path)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("theme", ["missing", "../theme", "/theme", "."])
def test_theme_is_a_folder_in_the_workspace(tmp_path, theme):
    with pytest.raises(pagesieve.PagesieveError, match=r"no folder|inside the workspace"):
        start(tmp_path, theme)
