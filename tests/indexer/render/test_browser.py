import asyncio
import shutil
import socket

import pytest

from pagesieve.indexer.extract.document import Skipped
from pagesieve.indexer.render.browser import Browser
from pagesieve.indexer.render.resources import Resource


async def refuse(request):
    return None


async def render(browser, script, markup="", load=refuse):
    """Return a page's HTML, or the reason for skipping it."""
    body = f"<body>{markup}<script>{script}</script>".encode()
    source = Resource(200, {"content-type": "text/html"}, body)
    try:
        return (await browser.render("http://127.0.0.1/", source, [], load)).html
    except Skipped as skipped:
        return str(skipped)


def test_page_that_never_ends_or_fills_the_memory_costs_only_itself():
    async def render_all():
        hasty = Browser("pagesieve", seconds=2)
        patient = Browser("pagesieve")
        results = [
            await render(hasty, "while (true);"),
            await render(patient, "const a = []; while (true) a.push(new Array(1e6).fill(0.5))"),
            await render(patient, "document.body.append('Bach' + 'lauf')"),
        ]
        await hasty.close()
        await patient.close()
        return results

    endless, greedy, plain = asyncio.run(render_all())
    assert (endless, greedy) == ("took too long to render", "crashed the browser")
    assert b"<body>Bachlauf</body>" in plain


def test_preloaded_data_reaches_the_script_and_nothing_else_is_loaded():
    asked = []

    async def load(request):
        asked.append(request.url)
        return Resource(200, {"content-type": "text/plain"}, b"Bachlauf")

    async def render_one():
        markup = """
            <link rel="preload" as="fetch" crossorigin href="/data">
            <link rel="prefetch" href="/next"><svg><use href="/icons.svg#tree"/></svg>"""
        script = """
            window.open('/popup');
            fetch('/data').then(answer => answer.text()).then(text => document.body.append(text))"""
        browser = Browser("pagesieve")
        html = await render(browser, script, markup, load)
        await browser.close()
        return html

    html = asyncio.run(render_one())
    assert b"Bachlauf" in html and b"refresh" not in html
    assert asked == ["http://127.0.0.1/data"]


@pytest.mark.parametrize("program", ["chromium", "chromium-headless-shell"])
def test_browser_opens_no_connection_of_its_own(program, monkeypatch):
    path = shutil.which(program) or pytest.skip(f"{program} is not on the PATH.")
    monkeypatch.setattr("pagesieve.indexer.render.browser.system_browser", lambda: path)

    async def try_to_reach(stream, datagrams):
        script = f"""
            new Worker(URL.createObjectURL(new Blob(["fetch('http://{stream}/')"])));
            new WebSocket('ws://{stream}/'); new EventSource('http://{stream}/');
            navigator.sendBeacon('http://{stream}/');
            const peer = new RTCPeerConnection({{iceServers: [{{urls: 'stun:{datagrams}'}}]}});
            peer.createDataChannel('a'); peer.setLocalDescription();
            document.body.append('Bach' + 'lauf')"""
        markup = f'<img src="http://{stream}/"><link rel="preconnect" href="http://{stream}/">'
        browser = Browser("pagesieve")
        html = await render(browser, script, markup)
        await browser.close()
        return html

    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        addresses = [f"127.0.0.1:{server.getsockname()[1]}" for server in (tcp, udp)]
        assert b"Bachlauf" in asyncio.run(try_to_reach(*addresses))

        tcp.setblocking(False)
        udp.setblocking(False)
        with pytest.raises(BlockingIOError):
            tcp.accept()
        with pytest.raises(BlockingIOError):
            udp.recv(1)
