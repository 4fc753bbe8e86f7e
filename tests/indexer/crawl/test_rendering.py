"""Sites whose pages scripts build, crawled with the real browser."""

import json
from itertools import pairwise

import pytest
from websites import Answer, html, moved, prose, shell_page

import pagesieve
from pagesieve.indexer.crawl import page_resources

SCRIPT = {"Content-Type": "text/javascript"}
OPEN_DATA = {"Content-Type": "text/plain; charset=utf-8", "Access-Control-Allow-Origin": "*"}


def showing(address, options="{}"):
    """A page that shows the text which it loads from an address."""
    return shell_page(f"fetch('{address}', {options}).then(r => r.text()).then(show)")


def with_links(*paths):
    links = "".join(f'<a href="{path}">weiter</a>' for path in paths)
    return shell_page(f"show({json.dumps(f'<nav>{links}</nav><p>{prose(paths)}</p>')})")


@pytest.fixture
def render(workspace, website, crawl):
    """Crawls the website with the browser, and gives the text of each path."""
    pagesieve.add_site(workspace, "portal", [website.url], exclude=["/intern"], render=True)

    def render(**options):
        crawl(start=None, **options)
        pages = pagesieve.export_pages(workspace)
        return {page["url"].removeprefix(website.url): page["text"] for page in pages}

    return render


def test_pages_are_read_as_their_scripts_build_them(render, website, websites, crawl, exported):
    elsewhere = websites()
    elsewhere.pages["/text"] = Answer(prose("elsewhere"), headers=OPEN_DATA)
    component = (
        "customElements.define('x-text', class extends HTMLElement { connectedCallback() {"
        " this.attachShadow({mode: 'open'}).innerHTML = '<p><slot></slot></p>'; } })"
    )

    def behind_scripted_cookie(request):
        if "pass=1" in request.headers.get("Cookie", ""):
            return html("Pforte", prose("/cookie"))
        return shell_page("document.cookie = 'pass=1'; location.reload()")

    def for_session(request):
        return prose("/session") if "sitzung=7" in request.headers.get("Cookie", "") else ""

    pages = {
        "/bundle": shell_page("", '<div id="app"></div><script src="/app.js"></script>'),
        "/bundle-too": shell_page("", '<div id="app"></div><script src="/app.js"></script>'),
        "/redirected-data": showing("/old-data"),
        "/posted": showing("/api", "{method: 'POST', body: 'frage'}"),
        "/session": showing("/api/session"),
        "/timer": shell_page(f"setTimeout(() => show('{prose('/timer')}'), 4000)"),
        "/component": shell_page(component, f"<x-text>{prose('/component')}</x-text>"),
        "/cookie": behind_scripted_cookie,
        "/dead-script": shell_page(
            f"show('{prose('/dead-script', words=20)}')",
            '<div id="app"></div><script src="/missing.js"></script>',
        ),
        "/routed/1": shell_page(f"show('<h1>Moor</h1>{prose('/routed/1')}')"),
        "/plain": html("Ohne Skript", prose("/plain")),
    }
    start = with_links(*pages, "/elsewhere", "/leaves", "/gone", "/r")
    texts = {path: prose(path) for path in ("/bundle", "/bundle-too")}
    bundle = f"document.body.append({json.dumps(texts)}[location.pathname])"
    website.pages = pages | {
        "/": Answer(start, headers={"Set-Cookie": "sitzung=7"}),
        "/app.js": Answer(bundle, headers=SCRIPT),
        "/old-data": moved("/data"),
        "/data": prose("/redirected-data"),
        "/api": lambda request: prose("/posted") if request.body == b"frage" else "",
        "/api/session": for_session,
        "/elsewhere": showing(f"{elsewhere.url}/text"),
        "/leaves": shell_page("location.href = '/target'"),
        "/target": html("Ziel", prose("/target")),
        "/r": shell_page(
            f"history.replaceState(0, '', '/routed/1'); show('<h1>Moor</h1>{prose('/routed/1')}')"
        ),
        "/gone": shell_page("show('<h1>Diese Seite existiert nicht</h1>')"),
    }

    texts = render()
    del texts["/"]
    expected = {path: prose(path) for path in [*pages, "/target"]}
    assert texts == expected | {
        "/elsewhere": prose("elsewhere"),
        "/dead-script": prose("/dead-script", words=20),
        "/routed/1": f"Moor\n{prose('/routed/1')}",
    }
    assert exported()[f"{website.url}/routed/1"]["title"] == "Moor"
    assert crawl.summary.left_out == {
        "redirect": 1,
        "duplicate": 1,
        "says that it does not exist (soft 404)": 1,
    }
    assert crawl.summary.shells == {}
    assert website.paths.count("/timer") == 1


def test_pages_obey_scope_robots_and_delay(render, website, websites, crawl):
    outside = websites()
    frames = f'<iframe src="/frame"></iframe><iframe src="{outside.url}/frame"></iframe>'
    opens = f"window.open('/geheim/fenster'); window.open('{outside.url}/fenster');"
    website.pages = {
        "/robots.txt": "User-agent: *\nDisallow: /geheim\nCrawl-delay: 0.3",
        "/": with_links("/frames", "/to-secret", "/to-excluded", "/to-outside", "/secret-data"),
        "/frames": shell_page(f"{opens} show('{prose(1)}')", f'<div id="app"></div>{frames}'),
        "/frame": html("Rahmen"),
        "/to-secret": shell_page("location.href = '/geheim/seite'"),
        "/to-excluded": shell_page("location.replace('/intern')"),
        "/to-outside": shell_page(f"location.href = '{outside.url}/'"),
        "/secret-data": showing("/geheim/daten"),
    }

    assert render().keys() == {"/", "/frames", "/frame"}
    assert crawl.summary.left_out["its data is forbidden by robots.txt"] == 1
    assert not outside.visits
    assert not [path for path in website.paths if path.startswith(("/geheim", "/intern"))]
    assert min(after.time - before.time for before, after in pairwise(website.visits)) >= 0.3


def test_no_request_of_a_page_reaches_a_private_address(
    workspace, render, website, websites, crawl
):
    """One server is named by nobody, and one by another site of the same crawl."""
    unnamed = websites(host="127.0.0.2")
    other_site = websites(host="127.0.0.3")
    other_site.pages["/"] = html("Intranet")
    pagesieve.add_site(workspace, "intranet", [other_site.url])

    script = f"""
        fetch('{unnamed.url}/data'); fetch('{other_site.url}/data'); fetch('/onward');
        show('{prose(1)}')"""
    markup = f'<div id="app"></div><script src="{unnamed.url}/a.js"></script>'
    website.pages = {
        "/": shell_page(script, markup + '<a href="/empty">leer</a>'),
        "/onward": moved(f"{unnamed.url}/"),
        "/empty": showing(f"{unnamed.url}/data"),
    }
    assert prose(1) in render()["/"]
    assert crawl.summary.left_out[f"needs 127.0.0.2:{unnamed.port}, a private address"] == 1
    assert not unnamed.visits
    assert "/data" not in other_site.paths


def test_changed_data_is_read_and_failing_data_costs_no_text(render, website, crawl):
    on_error = "fetch('/b.txt').then(r => r.ok ? r.text() : 'Fehler beim Laden').then(show)"
    greedy = "for (let i = 0; i < 400; i++) fetch('/teil?' + i)"
    website.pages = {
        "/": with_links("/a", "/b", "/greedy"),
        "/a": Answer(showing("/a.txt"), headers={"ETag": '"1"'}),
        "/b": shell_page(on_error),
        "/greedy": shell_page(""),
        "/a.txt": prose("a"),
        "/b.txt": prose("b"),
    }
    render()

    website.pages |= {
        "/a.txt": prose("new"),
        "/b.txt": Answer(status=503),
        "/greedy": shell_page(greedy),
    }
    texts = render()
    assert (texts["/a"], texts["/b"]) == (prose("new"), prose("b"))
    assert crawl.summary.kept == {
        f"did not get its scripts or data from 127.0.0.1:{website.port}": 1,
        "loads too many scripts or too much data": 1,
    }
    assert sum(path.startswith("/teil") for path in website.paths) == page_resources.MAX_REQUESTS


def test_missing_browser_costs_only_the_rendered_site(workspace, shell, websites, tmp_path):
    app, plain = websites(), websites()
    app.pages["/"] = with_links()
    plain.pages["/"] = html("Start")
    pagesieve.add_site(workspace, "app", [app.url], render=True)
    pagesieve.add_site(workspace, "plain", [plain.url])

    nowhere = {"PATH": str(tmp_path), "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path)}
    said = shell.fails_in_part("crawl", "--delay", "0", env=nowhere)
    assert "Indexed 1 page" in said
    assert "needs a browser, which is not installed" in said
    assert "playwright install chromium" in said
