"""What every learner in the registry promises to its callers."""

from urllib.parse import urlsplit

import numpy as np
import pytest
from samples import labelled_pages

from pagesieve import Page
from pagesieve.plugin.judgements import probabilities_of
from pagesieve.plugin.model_part import RELEVANCE
from pagesieve.plugin.text.counts import count_pages
from pagesieve.store.labels.labels import Label
from pagesieve.training.calibration.blend import blend
from pagesieve.training.data.examples import Examples
from pagesieve.training.data.folds import split_by_site
from pagesieve.training.learners import LEARNERS, load_learner
from pagesieve.training.learners.interface import Task
from pagesieve.training.method import Method

OUTPUTS = (RELEVANCE, "abfall", "wasser")


def examples_of(lines):
    pages = [Page(line["url"], line["title"], line["text"], language="de") for line in lines]
    return Examples(
        urls=[page.url for page in pages],
        sites=np.array([urlsplit(page.url).hostname for page in pages]),
        labels=[Label(relevant=line["relevant"], topics=tuple(line["topics"])) for line in lines],
        counts=count_pages(pages),
    )


@pytest.mark.parametrize("representation", [None, "tfidf"])
@pytest.mark.parametrize("name", LEARNERS)
def test_learner_keeps_the_contract(name, representation):
    examples = examples_of(labelled_pages(90))
    reports = []
    task = Task(
        examples=examples,
        outputs=OUTPUTS,
        method=Method(name, representation),
        dictionary=None,
        split=split_by_site,
        slow=False,
        progress=reports.append,
    )
    fitted = load_learner(name).fit(task)

    # Each output is in exactly one part, and the progress has come to its end.
    assert fitted.outputs == OUTPUTS
    assert tuple(output for part in fitted.parts for output in part.outputs) == OUTPUTS
    assert reports[-1].done == reports[-1].total

    # The held-out scores tell the classes apart, and a page without evidence passes nowhere.
    assert fitted.held_out_by == "sites"
    found = probabilities_of(fitted.held_out) >= fitted.thresholds
    assert (found == examples.targets(OUTPUTS)).mean() > 0.9
    assert (fitted.without_evidence < fitted.thresholds).all()

    # The parts make a model that judges another site, and the same task makes the same model.
    model = blend(fitted, examples, base=None).model
    unseen = examples_of(labelled_pages(30, seed=2, sites=["unseen.example"]))
    assert (model.judge(unseen.counts).holds == unseen.targets(OUTPUTS)).mean() > 0.9
    again = load_learner(name).fit(task)
    assert blend(again, examples, base=None).model.id == model.id
