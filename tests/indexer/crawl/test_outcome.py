import msgspec

from pagesieve.indexer.crawl.outcome import Outcome
from pagesieve.store.crawl.row import CrawlRow


def test_stored_keys_stay_the_same():
    outcome = Outcome(CrawlRow("http://a.test/", "a"), indexed=None)
    stored = msgspec.json.encode(outcome)
    assert list(msgspec.json.decode(stored)) == ["row", "held", "page", "verdict", "unchanged"]
    assert msgspec.json.decode(stored, type=Outcome) == outcome
