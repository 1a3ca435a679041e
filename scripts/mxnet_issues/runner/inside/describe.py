"""Prints what this environment is, as lines of `fact name json`."""

import importlib
import json
import platform
from contextlib import suppress
from pathlib import Path


def fact(name: str, value: object) -> None:
    print("\nfact", name, json.dumps(value))


def describe() -> None:
    """The facts that need no MXNet come first, since importing it may end the process."""
    fact("python", platform.python_version())
    fact("platform", platform.system() + " " + platform.machine())
    with suppress(Exception):
        fact("numpy", importlib.import_module("numpy").__version__)
    mx = importlib.import_module("mxnet")
    fact("mxnet", mx.__version__)
    site = Path(str(mx.__file__)).parent.parent
    for record in sorted(site.glob("mxnet*.dist-info/RECORD")):
        if "mxnet/base.py" in record.read_text(errors="replace"):
            name, _, version = record.parent.stem.partition("-")
            fact("wheel", name.replace("_", "-") + "-" + version)
    with suppress(Exception):
        features = importlib.import_module("mxnet.runtime").Features()
        fact("features", sorted(name for name in features if features.is_enabled(name)))
    with suppress(Exception):
        fact("gpus", mx.context.num_gpus())
