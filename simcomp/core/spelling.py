"""One spelling for what looks the same."""

import unicodedata


def composed(text: str) -> str:
    """The text in Unicode's composed form: ö as one character, however it was typed."""
    return unicodedata.normalize("NFC", text)
