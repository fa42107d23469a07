"""Bytes as people's editors and spreadsheets save them, turned into text. For the verbs only."""

from charset_normalizer import from_bytes

_USUAL = ["utf_8", "utf_16", "cp1250"]


def decode(content: bytes) -> str:
    # The threshold turns off the test for mess, which code and formulas would fail.
    return str(from_bytes(content, cp_isolation=_USUAL, threshold=10, preemptive_behaviour=False).best())
