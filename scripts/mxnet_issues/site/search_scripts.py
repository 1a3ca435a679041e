"""The scripts of the browser's search. A page opened from disk may load scripts, but not fetch."""

import json
from pathlib import Path

from mxnet_issues.search import rules
from mxnet_issues.search.records import Entry, Index

#: The files of engine/. Each repeats the module of its name in search/, function for function.
_PARTS = (
    *("basics", "logs", "cleaning", "ending", "origins", "paste", "releases"),
    *("signatures", "words", "guesses", "excerpt", "engine"),
)
_VOCABULARY = ("names", "words", "prose")
_FROM_COLUMNS = """\
knownIssuesSearch.index.entries = knownIssuesSearch.index.entries.id.map((id, at) => {
  const columns = Object.entries(knownIssuesSearch.index.entries);
  const entry = Object.fromEntries(columns.map(([name, values]) => [name, values[at]]));
  const phrase = ([start, length]) => entry.messages.slice(start, start + length);
  for (const signature of entry.signatures) signature.phrases = signature.phrases.map(phrase);
  return { ...entry, url: entry.url.replace("*", id) };
});
"""


def search_scripts(index: Index) -> dict[str, str]:
    """Each script by its address. Only a question loads the words."""
    entries = [_shortened(entry) for entry in index["entries"]]
    vocabulary = [{place: entry.pop(place) for place in _VOCABULARY} for entry in entries]
    return {
        "_static/search-engine.js": _engine(),
        "_static/search-data.js": _data(index, entries),
        "_static/search-words.js": _constant("knownIssuesVocabulary", vocabulary),
    }


def _shortened(entry: Entry) -> dict[str, object]:
    """Without repeats: the address leaves out the id, and a phrase is a place in the messages."""
    signatures = []
    for signature in entry["signatures"]:
        places = [(entry["messages"].index(each), len(each)) for each in signature["phrases"]]
        signatures.append({**signature, "phrases": places})
    url = entry["url"].replace(f"/{entry['id']}.", "/*.")
    return {**entry, "signatures": signatures, "url": url}


def _data(index: Index, entries: list[dict[str, object]]) -> str:
    """The entries are sent field by field, which gzips smaller."""
    columns = {name: [entry[name] for entry in entries] for name in next(iter(entries), {"id": ""})}
    search = {"index": {**index, "entries": columns}, "rules": rules.for_browser()}
    return _constant("knownIssuesSearch", search) + _FROM_COLUMNS


def _constant(name: str, value: object) -> str:
    return f"const {name} = {json.dumps(value, separators=(',', ':'))};\n"


def _engine() -> str:
    """One self-contained function, so that its source can be handed to a worker, even from disk."""
    folder = Path(__file__).with_name("engine")
    parts = "\n".join((folder / f"{name}.js").read_text(encoding="utf-8") for name in _PARTS)
    return (
        '"use strict";\n\n'
        f"function createSearchEngine(index, rules, vocabulary) {{\n{parts}\nreturn answer;\n}}\n"
    )
