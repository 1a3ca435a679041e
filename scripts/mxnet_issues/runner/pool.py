"""Spreads work over the cores, and stops it cleanly on Ctrl-C or an error."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

from mxnet_issues.runner import host
from mxnet_issues.runner.trial import Runner

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def run_all(
    runner: Runner,
    work: Callable[[Item], Outcome],
    items: Iterable[Item],
    done: Callable[[Outcome], None],
    jobs: int | None = None,
) -> None:
    """Call `work` on each item in a thread, and `done` here as each one finishes."""
    with ThreadPoolExecutor(jobs or len(host.cores())) as pool:
        try:
            for future in as_completed([pool.submit(work, item) for item in items]):
                done(future.result())
        except BaseException:
            runner.cancel()
            pool.shutdown(cancel_futures=True)
            raise
