"""Comparing and showing text that came from outside."""

import re

_NOT_ALPHANUMERIC = re.compile(r"[^a-z0-9]+")
_TERMINAL_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def fold(text: str) -> str:
    """Only the lower-cased letters and digits, which survive wrapping, quoting and Markdown."""
    return _NOT_ALPHANUMERIC.sub("", text.lower())


def printable(text: str) -> str:
    """Text without anything that a terminal would obey or XML would refuse."""
    plain = _TERMINAL_SEQUENCE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return _CONTROL.sub("\ufffd", plain)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def markdown_text(text: str) -> str:
    """One line of text, escaped so that Markdown shows it as it is."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", re.sub(r"\s+", " ", printable(text)))


def code_span(text: str) -> str:
    """One line as Markdown code that no text can end early."""
    ticks = _backticks(text, 1)
    return f"{ticks} {' '.join(printable(text).split())} {ticks}"


def fenced(text: str, info: str = "text") -> str:
    """A Markdown block that no text can end early."""
    fence = _backticks(text, 3)
    return f"{fence}{info}\n{text.rstrip()}\n{fence}"


def _backticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
