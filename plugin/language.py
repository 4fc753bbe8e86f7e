"""Which language a text is in."""


def detect_language(text: str) -> str:
    return ""
