"""Search itself: signatures first, then guesses."""

from urllib.parse import quote

from mxnet_issues.search import guesses
from mxnet_issues.search.paste import Paste
from mxnet_issues.search.records import Answer, Index, Match
from mxnet_issues.search.rules import LIMITS, TRACKERS
from mxnet_issues.search.signatures import Standing, by_signature

_QUERY_LENGTH = 200  # GitHub refuses much more.


def search(text: str, index: Index) -> Answer:
    paste, entries = Paste(text), index["entries"]
    is_question = len(paste.text) <= LIMITS["question"]
    found = by_signature(paste, entries)
    named = guesses.by_name(paste, entries) if is_question else []
    matches = [*named, *(each for _, each in found)]
    crash = None
    if not named and not any(standing is Standing.ERROR for standing, _ in found):
        crash = guesses.by_crash(paste, entries)
        asked = guesses.by_words(paste, entries) if is_question else []
        if crash is None and not any(standing is Standing.DOUBTFUL for standing, _ in found):
            matches += [*guesses.by_fragment(paste, entries), *asked]
        elif crash is not None:
            # "segfault in backward" says more than its signal does.
            candidates = {each["id"] for each in crash}
            matches += [*(each for each in asked if each["id"] in candidates), *crash]
    unique: dict[str, Match] = {}
    for each in matches:
        unique.setdefault(each["id"], each)
    query = quote(paste.error_line[:_QUERY_LENGTH], safe="!*'()")
    return {
        "matches": list(unique.values()),
        "guide": None if crash is None else index["crash_guide"],
        "error_line": paste.error_line,
        "trackers": {name: address + query for name, address in TRACKERS.items()},
        "foreign": paste.origin(paste.error_number) == "other",
    }
