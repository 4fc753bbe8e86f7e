"""Checking a page on the web, when its site speaks HTTPS."""

import ssl
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
import trustme
from web_app import said
from websites import html, moved

PAGE = html("Hochwasser", "Die Stadt schützt die Flussaue vor Hochwasser und prüft das Gewässer.")


@pytest.fixture
def authority(tmp_path, monkeypatch):
    """An authority that the server trusts."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    return authority


@pytest.fixture
def site_with(websites):
    def start(certificate):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        certificate.configure_cert(context)
        site = websites(tls=context)
        site.pages["/wasser"] = PAGE
        return site

    return start


@pytest.fixture
def web_that_reaches(workspace, start_web):
    def start(*sites):
        workspace.index(create=True)
        return start_web(f"private_hosts = {[urlsplit(site.url).netloc for site in sites]}")

    return start


def check(member, url):
    return member.submit("/check", back="/check", url=url)


def test_page_is_checked_and_stored_under_its_https_address(
    authority, site_with, website, web_that_reaches, exported
):
    site = site_with(authority.issue_cert("127.0.0.1"))
    url = f"{site.url}/wasser"
    website.pages["/alt"] = moved(url)
    web = web_that_reaches(site, website)
    member = web.client("member")

    for typed in (url, f"{website.url}/alt"):
        checked = check(member, typed)
        assert checked.status_code == 200, said(checked)
        assert url in checked.text and "Flussaue" in checked.text

    member.submit(f"{checked.url}/store")
    assert list(exported()) == [url]
    assert web.api("member").post("/api/classify", json={"url": url}).json()["relevant"]


@pytest.mark.parametrize("fault", ["unknown authority", "other name", "expired"])
def test_bad_certificate_is_named_and_nothing_is_fetched(
    authority, site_with, website, web_that_reaches, fault
):
    certificates = {
        "unknown authority": trustme.CA().issue_cert("127.0.0.1"),
        "other name": authority.issue_cert("other.example"),
        "expired": authority.issue_cert("127.0.0.1", not_after=datetime(2020, 1, 1, tzinfo=UTC)),
    }
    site = site_with(certificates[fault])
    url = f"{site.url}/wasser"
    website.pages["/alt"] = moved(url)
    web = web_that_reaches(site, website)
    member = web.client("member")

    for typed in (url, f"{website.url}/alt"):
        refused = check(member, typed)
        assert refused.status_code == 400
        assert f"The certificate of {url} is not trusted" in said(refused)
        assert f'value="{typed}"' in refused.text

    member.headers["Accept-Language"] = "de"
    assert "Zertifikat" in said(check(member, url))
    refused = web.api("member").post("/api/classify", json={"url": url})
    assert "is not trusted" in refused.json()["error"]
    assert site.visits == []


def test_site_without_tls_is_not_blamed_for_a_certificate(website, web_that_reaches):
    member = web_that_reaches(website).client("member")
    refused = check(member, website.url.replace("http:", "https:"))
    assert refused.status_code == 400
    assert "did not answer" in said(refused)
