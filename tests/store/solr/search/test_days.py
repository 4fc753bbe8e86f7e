from datetime import date, timedelta

import pytest
from lxml import etree, html

import pagesieve

DAY = date(2024, 7, 1)


def in_zone(workspace, zone):
    with (workspace.folder / "pagesieve.toml").open("a") as file:
        file.write(f'[web]\ntime_zone = "{zone}"\n')
    return pagesieve.Workspace(workspace.folder)


def dated(*dates):
    return [
        {"url": f"https://a.example/{number}", "title": text, "text": "Deich", "date": text}
        for number, text in enumerate(dates)
    ]


@pytest.mark.parametrize(
    ("zone", "offset"), [("Europe/Berlin", "+02:00"), ("America/New_York", "-04:00")]
)
def test_page_is_shown_and_filtered_as_the_day_that_it_states(workspace, fill, zone, offset):
    workspace = in_zone(workspace, zone)
    times = ["", "T00:30", "T20:00", "T23:30", f"T00:00{offset}", f"T23:59:59{offset}"]
    days = [DAY - timedelta(1), DAY, DAY + timedelta(1)]
    fill(dated(*(f"{day}{time}" for day in days for time in times)), into=workspace)

    hits = pagesieve.search(workspace, first_day=DAY, last_day=DAY).hits
    assert {hit.title for hit in hits} == {f"{DAY}{time}" for time in times}
    assert {hit.date.date() for hit in hits} == {DAY}
    assert pagesieve.search(workspace, first_day=DAY).total == 12
    assert pagesieve.search(workspace, last_day=DAY).total == 12


def test_portal_api_and_feed_show_the_day_in_berlin(fill, start_web):
    fill(dated("2024-06-30T22:00:00Z", "9999-12-31T23:30:00Z", "0001-01-01T00:30"))
    client = start_web().client()
    search = "relevant=false&from=2024-07-01&to=2024-07-01"

    (time,) = html.fromstring(client.get(f"/?{search}").text).xpath("//time")
    assert (time.text, time.get("datetime")) == ("1 July 2024", "2024-07-01")
    (hit,) = client.get(f"/api/search?{search}").json()["hits"]
    feed = etree.fromstring(client.get(f"/feed?{search}").content)
    assert hit["date"] == feed.findtext("{*}entry/{*}published") == "2024-07-01T00:00:00+02:00"

    all_time = "relevant=false&from=0001-01-01&to=9999-12-31"
    assert "3 hits" in client.get(f"/?{all_time}").text
    assert client.get(f"/feed?{all_time}").text.count("<published>") == 3


@pytest.mark.parametrize("name", ["Europa/Berlin", "Europe", "", "../UTC", "x" * 300])
def test_bad_time_zone_is_refused(tmp_path, name):
    with pytest.raises(pagesieve.PagesieveError, match="is not a time zone"):
        in_zone(pagesieve.Workspace(tmp_path), name)
