"""A paste, cleaned and folded, which can say where a phrase is and whose traceback it is in."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate, takewhile
from os.path import commonprefix
from typing import Literal

from mxnet_issues.errors import UserError
from mxnet_issues.search.rules import LIMITS, MESSAGES, PATTERNS, REWRITES, TRANSLATIONS
from mxnet_issues.text import fold

Origin = Literal["mxnet", "other", "unknown"]
_BEYOND_16_BITS = re.compile("[\ud800-\udfff\U00010000-\U0010ffff]")
_UNREADABLE = re.compile("[\x00-\x06\x0e-\x1a\ufffd]")
_ZEROES = str.maketrans("123456789", "000000000")
_LONGEST_PREFIX = 120


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(PATTERNS[name], re.ASCII | re.IGNORECASE)


def decode(data: bytes) -> str:
    """UTF-8, or the UTF-16 that PowerShell writes, with or without a byte-order mark."""
    head = data[:2000]
    for mark, zeroes, encoding in ((b"\xff\xfe", 1, "utf-16-le"), (b"\xfe\xff", 0, "utf-16-be")):
        if head.startswith(mark) or head[zeroes::2].count(0) * 3 > len(head):
            return data.decode(encoding, errors="replace")
    return data.decode("utf-8", errors="replace")


class _Folded:
    """Lines as one run of letters and digits, so that a phrase is found across line breaks."""

    def __init__(self, lines: Sequence[str]) -> None:
        folded = [fold(line) for line in lines]
        self.text = "".join(folded)
        self._ends = list(accumulate(map(len, folded)))

    def find(self, phrases: Sequence[str]) -> Iterator[tuple[int, int]]:
        """The first and last line of the leading phrase, wherever the others are near it."""
        anchor, reach, start = phrases[0], LIMITS["phraseReach"], -1
        for _ in range(LIMITS["occurrences"]):
            start = self.text.find(anchor, start + 1)
            if start < 0:
                return
            near = self.text[max(0, start - reach) : start + len(anchor) + reach]
            if all(phrase in near for phrase in phrases):
                last = start + len(anchor) - 1
                yield bisect_right(self._ends, start), bisect_right(self._ends, last)


class Paste:
    def __init__(self, text: str) -> None:
        if len(text) > LIMITS["characters"]:
            raise UserError(MESSAGES["tooLong"])
        text = _BEYOND_16_BITS.sub("\u25a1", text)
        head = text[:4000]
        if len(_UNREADABLE.findall(head)) * 10 > len(head) * 3 and (
            "\x00" in head or not pattern("trouble").search(head)
        ):
            raise UserError(MESSAGES["binary"])
        for source, replacement in REWRITES:
            text = re.sub(source, replacement, text, flags=re.ASCII)
        self.text = text.strip(" \t\n")
        if not self.text:
            raise UserError(MESSAGES["empty"])
        self.lines = self.text.split("\n")
        for source, english in TRANSLATIONS:
            text = re.sub(source, rf"\g<0>{english}", text, flags=re.ASCII)
        self.english = text.strip(" \t\n").split("\n")
        self._versions = [_Folded(self.english)]
        if (bare := _without_prefixes(self.english)) != self.english:
            self._versions.append(_Folded(bare))

    def find(self, phrases: Sequence[str]) -> list[tuple[int, int]]:
        return sorted({place for version in self._versions for place in version.find(phrases)})

    def short(self, number: int) -> str:
        return self.lines[number][: LIMITS["line"]]

    def shown(self, first: int, last: int, phrase: str = "") -> str:
        """Some lines as one; of a very long one, the part with the phrase."""
        line = " ".join(each.strip(" \t") for each in self.lines[first : last + 1])
        width = LIMITS["line"]
        if len(line) <= width:
            return line
        starts = range(0, len(line), width // 2)
        start = next((at for at in starts if phrase in fold(line[at : at + width])), 0)
        return f"{'...' if start else ''}{line[start : start + width]}..."

    def _around(self, number: int) -> list[int]:
        """Nearest first: Python's frames come before an error, and C++'s after it."""
        before = range(number, max(-1, number - LIMITS["before"]), -1)
        return [*before, *range(number + 1, min(len(self.lines), number + LIMITS["after"]))]

    def context(self, number: int) -> str:
        """The folded text of the traceback around a line."""
        return "".join(fold(self.short(each)) for each in sorted(self._around(number)))

    def origin(self, number: int) -> Origin:
        """Whose error a line is. The nearest frame decides, and else any name in sight."""
        around = {each: _without_environments(self.short(each)) for each in self._around(number)}
        after = [line for each, line in around.items() if each > number]
        stack = takewhile(lambda line: not pattern("exception").search(line), after)
        # As one, because libraries share the code that prints it: MXNet's may begin in another.
        witnesses = [around[number], " ".join(line for line in stack if "[bt]" in line)]
        for line in (line for each, line in around.items() if each < number):
            witnesses.append(line)
            if pattern("tracebackStart").search(line):
                break
        for line in (*witnesses, *after):
            if pattern("mxnetFrame").search(line):
                return "mxnet"
            if pattern("otherFrame").search(line):
                return "other"
        if any(map(pattern("mxnetWord").search, around.values())):
            return "mxnet"
        return "other" if any(map(pattern("otherWord").search, around.values())) else "unknown"

    def is_source(self, number: int) -> bool:
        """Whether a traceback only quotes the line from a source file."""
        line = self.short(number)
        if pattern("source").search(line):
            return True
        return bool(pattern("notebookSource").search(line)) and any(
            pattern("notebookArrow").search(self.short(each)) for each in self._around(number)
        )

    @cached_property
    def releases(self) -> set[str]:
        return set(pattern("version").findall(self.text))

    @cached_property
    def is_chained(self) -> bool:
        return bool(pattern("chain").search(self.text))

    @cached_property
    def error_number(self) -> int:
        """The line that looks most like the error."""
        for name in ("exception", "trouble"):
            for number in reversed(range(len(self.lines))):
                line = self.short(number)
                if pattern(name).search(line) and "[bt]" not in line and not self.is_source(number):
                    return number
        return len(self.lines) - 1

    @cached_property
    def error_line(self) -> str:
        return without_noise(self.short(self.error_number))


def without_noise(line: str) -> str:
    """A line without the paths, times and addresses that differ from user to user."""
    return re.sub(r"[ \t]+", " ", pattern("noise").sub(" ", line)).strip(" ")


def _without_environments(line: str) -> str:
    return pattern("environment").sub("", line) if "/" in line or "\\" in line else line


def _without_prefixes(lines: Sequence[str]) -> list[str]:
    """Lines less the start they share with the line before, as loggers and MPI write it."""
    bare, previous = [], ""
    for line in lines:
        masked = line[:_LONGEST_PREFIX].translate(_ZEROES)
        shared = commonprefix([previous, masked])  # noqa: RUF071 (these are not paths)
        bare.append(line[max(shared.rfind(mark) for mark in " \t:]|>)") + 1 :])
        previous = masked
    return bare
