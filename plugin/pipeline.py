"""The Scrapy item pipeline that writes a verdict onto every item with a title or a text."""

from collections.abc import Mapping
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.utils.asyncio import call_later, run_in_thread
from scrapy.utils.defer import deferred_from_coro, maybe_deferred_to_future
from twisted.internet.defer import Deferred, DeferredSemaphore

from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.model import Model
from pagesieve.plugin.page import Page
from pagesieve.plugin.starter import BUNDLED
from pagesieve.plugin.text.language import language_code
from pagesieve.plugin.verdict import Verdict

# The fields of an item that make its page, and those that take its verdict.
READ = ("title", "text", "headings", "emphasis", "language", "unreadable")
WRITTEN = ("relevance", "relevant", "topics", "unclassified")
# These are written only if PAGESIEVE_FIELDS names them, so no Item has to declare them.
OPTIONAL = ("passage",)
# Items that arrive within this time are judged together, which is several times quicker.
_GATHER_SECONDS = 0.1
# One batch has its words counted while another waits for the encoder.
_BATCHES_AT_ONCE = 2


class ClassifyPipeline:
    """Judges the items of any Scrapy project. Its settings are:

    - PAGESIEVE_MODEL: a model file, "starter-words", or by default "starter".
    - PAGESIEVE_FIELDS: maps the names in READ, WRITTEN and OPTIONAL to the item's own.
    - PAGESIEVE_DROP_IRRELEVANT: drops every item that is not judged relevant.
    """

    def __init__(
        self, model: Model, fields: Mapping[str, str] | None = None, drop_irrelevant: bool = False
    ) -> None:
        self.model = model
        self.fields = _field_names(fields or {})
        self.drop_irrelevant = drop_irrelevant
        self._waiting: list[tuple[Page, Deferred[Verdict]]] = []
        self._turns = DeferredSemaphore(_BATCHES_AT_ONCE)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        """Load the model and its encoder, so that the crawl fails at its start if it must."""
        settings = crawler.settings
        name = settings.get("PAGESIEVE_MODEL") or "starter"
        model = Model.load(BUNDLED.get(name, name))
        model.require_encoder()
        return cls(
            model=model,
            fields=settings.getdict("PAGESIEVE_FIELDS"),
            drop_irrelevant=settings.getbool("PAGESIEVE_DROP_IRRELEVANT"),
        )

    async def process_item(self, item: Any) -> Any:
        """Write the verdict onto an item. One with neither title nor text passes unchanged."""
        adapter = ItemAdapter(item)
        page = self.read_page(adapter)
        if page is None:
            return item

        verdict = await maybe_deferred_to_future(self._enqueue(page))
        self.write_verdict(adapter, verdict)
        if self.drop_irrelevant and not verdict.relevant:
            raise DropItem(verdict.unclassified or "not relevant", log_level="DEBUG")
        return item

    def read_page(self, adapter: ItemAdapter) -> Page | None:
        """Make a page of an item's fields, unless it has neither title nor text."""
        texts: dict[str, Any] = {}
        for name in READ:
            value = adapter.get(self.fields[name])
            if value is not None:
                texts[name] = _as_text(value)

        if "title" not in texts and "text" not in texts:
            return None
        texts["language"] = language_code(texts.get("language"))
        return Page(**texts)

    def write_verdict(self, adapter: ItemAdapter, verdict: Verdict) -> None:
        """Put a verdict into an item's fields."""
        values: dict[str, object] = {
            "relevance": verdict.relevance,
            "relevant": verdict.relevant,
            "topics": list(verdict.topics),
            "unclassified": verdict.unclassified,
        }
        if "passage" in self.fields:
            values["passage"] = verdict.passage.title if verdict.passage else None

        for name, value in values.items():
            field = self.fields[name]
            try:
                adapter[field] = value
            except KeyError:
                raise PagesieveError(
                    "{item_class} has no field {field!r} for the verdict. Declare it.",
                    item_class=type(adapter.item).__name__,
                    field=field,
                ) from None

    def _enqueue(self, page: Page) -> Deferred[Verdict]:
        """Add a page to the next batch, and have that judged soon."""
        if not self._waiting:
            call_later(_GATHER_SECONDS, self._judge_in_turn)
        deferred: Deferred[Verdict] = Deferred()
        self._waiting.append((page, deferred))
        return deferred

    def _judge_in_turn(self) -> None:
        """Have the waiting pages judged. Those that arrive before its turn join the batch."""
        self._turns.run(lambda: deferred_from_coro(self._judge_waiting()))

    async def _judge_waiting(self) -> None:
        """Judge the batch while downloads go on, and hand each item its verdict or the error."""
        waiting = self._waiting
        self._waiting = []
        pages = [page for page, _ in waiting]
        try:
            verdicts = await run_in_thread(self.model.classify, pages, words=0)
        except Exception as error:
            for _, deferred in waiting:
                deferred.errback(error)
        else:
            for (_, deferred), verdict in zip(waiting, verdicts, strict=True):
                deferred.callback(verdict)


def _field_names(renamed: Mapping[str, str]) -> dict[str, str]:
    """Map each of our names to the item's, which is the same unless it was renamed."""
    names = {name: name for name in READ + WRITTEN}
    known = READ + WRITTEN + OPTIONAL
    unknown = sorted(renamed.keys() - set(known))
    if unknown:
        raise PagesieveError(
            "PAGESIEVE_FIELDS names {name!r}. Use any of: {known}.",
            name=unknown[0],
            known=", ".join(known),
        )
    names.update(renamed)
    return names


def _as_text(value: object) -> str:
    """Turn a field's value into text. Item loaders and `getall()` give lists of strings."""
    if isinstance(value, list | tuple):
        return "\n".join(map(str, value))
    return str(value)
