import time

import pytest

from pagesieve.app.cli.progress import ProgressLine
from pagesieve.app.web.stored_texts import translate_stored
from pagesieve.store.vectors.forecast import Forecast


@pytest.fixture
def encode_for(monkeypatch):
    """Tells a forecast that it has taken so many seconds to encode some texts."""
    now = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])

    def encode_for(forecast, seconds, texts):
        forecast.start_clock()
        now[0] += seconds
        forecast.count(texts)

    return encode_for


def test_share_of_the_pages_so_far_is_extrapolated_and_said_once(encode_for, capsys):
    forecast = Forecast(ProgressLine().update, expected_pages=lambda: 1_000_000)
    forecast.add(0, pages=900_000)  # As when a run is resumed.
    forecast.add(1000, pages=5000)
    encode_for(forecast, seconds=2, texts=200)
    encode_for(forecast, seconds=2, texts=200)
    assert capsys.readouterr().err == "Encoding will take about 3 minutes, for some 20,000 texts.\n"


def test_few_seconds_are_not_mentioned(encode_for):
    said = []
    forecast = Forecast(said.append)
    forecast.add(600)
    for _ in range(3):
        encode_for(forecast, seconds=2, texts=200)
    assert said == []


def test_forecast_has_german(encode_for):
    said = []
    forecast = Forecast(said.append)
    forecast.add(3200)
    encode_for(forecast, seconds=2, texts=200)
    assert [translate_stored(progress.step, "de") for progress in said] == [
        "Die Vektoren für rund 3.200 Texte zu berechnen dauert etwa 30 Sekunden.",
        "Vektoren werden berechnet, noch etwa 30 Sekunden",
    ]
