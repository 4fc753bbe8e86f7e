"""The reasons for skipping a document that are also counted where no Skipped is raised."""

DAMAGED = "damaged"
ENCRYPTED = "encrypted"
UNSUPPORTED = "unsupported type"
UNTRUSTED = "certificate not trusted"
WAITS = "waits for OCR"
