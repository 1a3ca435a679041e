"""What a page may need from its host, and how each need reads."""

from collections.abc import Iterable

_PLAIN = {
    "gpu": "an NVIDIA GPU",
    "windows": "Windows",
    "macos": "macOS",
    "index": "the package index",
}
_NAMED = {
    "program": "the program {}",
    "no-program": "a machine without the program {}",
    "no-library": "a machine without {}",
    "no-header": "a C++ compiler that does not find {}",
    "r-package": "R with the package {}",
    "no-r-package": "R without the package {}",
    "maven": "{} in the local Maven repository",
    "cpu-flag": "a CPU with {}",
    "no-cpu-flag": "a CPU without {}",
    "glibc": "glibc {} or newer",
}
_BEYOND_THE_MATRIX = ("gpu", "windows", "macos", "cpu-flag", "no-cpu-flag", "glibc", "maven")

NEED_PATTERN = rf"{'|'.join(_PLAIN)}|glibc:\d+\.\d+|(?!glibc)({'|'.join(_NAMED)}):[\w.+/-]+"
NEED_EXAMPLES = ", ".join([*_PLAIN, *(f"{kind}:NAME" for kind in _NAMED)])


def describe_needs(needs: Iterable[str]) -> str:
    """The needs in words, such as "needs an NVIDIA GPU and Windows"."""
    phrases = []
    for need in needs:
        kind, _, name = need.partition(":")
        phrases.append(_NAMED[kind].format(name) if name else _PLAIN[kind])
    return "needs " + " and ".join(phrases)


def beyond_the_matrix(needs: Iterable[str]) -> list[str]:
    """The needs that an ordinary x86-64 Linux machine is not expected to meet."""
    return [need for need in needs if need.partition(":")[0] in _BEYOND_THE_MATRIX]


def is_about_glibc(needs: Iterable[str]) -> bool:
    """Whether the page needs a glibc, and so must run without the remedy for old wheels."""
    return any(need.startswith("glibc:") for need in needs)
