"""Which language a text is in."""

from functools import cache
from typing import Any

_SAMPLE = 200
_SURE = 0.8


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def detect_language(text: str) -> str:
    """An ISO 639 code, or "" where the text is too short or too mixed to tell."""
    if len(text) > 3 * _SAMPLE:
        # Three samples, so that a foreign abstract or quotation does not decide.
        text = " ".join(text[len(text) * third // 3 :][:_SAMPLE] for third in range(3))
    language, confidence = _identifier().classify(text)
    return str(language) if confidence >= _SURE and language != "zxx" else ""
