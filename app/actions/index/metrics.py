"""The action that gives the sites' and jobs' figures to Prometheus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily

from pagesieve.app.actions.index.site_status import (
    STATES,
    SiteStatus,
    count_sites_pages,
    statuses_with,
)
from pagesieve.store.jobs import Jobs
from pagesieve.store.workspace import Workspace

_DAY = 24 * 3600
_HELP = {
    "solr_up": "Whether Solr answers. If not, the numbers of pages are those of the last crawl.",
    "site_state": "1 for the state that the site is in.",
    "site_pages": "The site's pages in the index.",
    "site_relevant_pages": "Those of them that are relevant.",
    "site_waiting_urls": "The URLs that a limit has left for the next crawl.",
    "site_answer_seconds": "The median time of the site's answers in its last crawl.",
    "site_period_seconds": "How long the site rests after a good crawl.",
    "site_last_crawl_timestamp_seconds": "When the site's last crawl began.",
    "site_last_good_crawl_timestamp_seconds": "When its last good crawl began.",
    "jobs_running": "The jobs that are running.",
    "last_job_success": "Whether the last job of this action that has ended went well.",
    "last_job_end_timestamp_seconds": "When it ended.",
}


@dataclass(frozen=True, slots=True)
class Sample:
    """One value of a metric."""

    name: str
    labels: dict[str, str]
    value: float


def metrics(workspace: Workspace) -> str:
    """Return the figures of all sites and jobs in Prometheus's text format. It starts no Solr."""
    return generate_latest(_Collector(metric_samples(workspace))).decode()


def metric_samples(workspace: Workspace) -> list[Sample]:
    """List the values of all metrics."""
    in_index = count_sites_pages(workspace)
    samples = [Sample("solr_up", {}, in_index is not None)]
    for status in statuses_with(workspace, in_index):
        if not status.is_removed:
            samples += _site_samples(status)
    if workspace.database.path.exists():
        samples += _job_samples(Jobs(workspace.database, workspace.index_name))

    index = {"index": workspace.index_name}
    return [
        Sample(f"pagesieve_{sample.name}", index | sample.labels, float(sample.value))
        for sample in samples
    ]


def _site_samples(status: SiteStatus) -> Iterator[Sample]:
    site = {"site": status.name}
    for state in STATES:
        yield Sample("site_state", site | {"state": state}, state == status.state)

    yield Sample("site_pages", site, status.pages)
    yield Sample("site_relevant_pages", site, status.relevant)
    yield Sample("site_waiting_urls", site, status.waiting)
    yield Sample("site_answer_seconds", site, status.answer_seconds)
    yield Sample("site_period_seconds", site, status.every_days * _DAY)
    yield from _time_sample("site_last_crawl", site, status.last_crawl)
    yield from _time_sample("site_last_good_crawl", site, status.last_good_crawl)


def _job_samples(jobs: Jobs) -> Iterator[Sample]:
    yield Sample("jobs_running", {}, len(jobs.running()))
    for job in jobs.last_of_each_action():
        yield Sample("last_job_success", {"action": job.action}, job.state == "done")
        yield from _time_sample("last_job_end", {"action": job.action}, job.ended)


def _time_sample(event: str, labels: dict[str, str], moment: datetime | None) -> Iterator[Sample]:
    """Yield the time of an event, if it has happened."""
    if moment:
        yield Sample(f"{event}_timestamp_seconds", labels, moment.timestamp())


class _Collector:
    """Hands samples to prometheus-client, which writes them."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self._samples = samples

    def collect(self) -> list[GaugeMetricFamily]:
        gauges: dict[str, GaugeMetricFamily] = {}
        for sample in self._samples:
            if sample.name not in gauges:
                help_text = _HELP[sample.name.removeprefix("pagesieve_")]
                gauges[sample.name] = GaugeMetricFamily(sample.name, help_text)
            gauges[sample.name].add_sample(sample.name, sample.labels, sample.value)
        return list(gauges.values())
