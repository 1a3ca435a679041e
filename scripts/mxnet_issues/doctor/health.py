"""Whether the libraries beside MXNet work, and the repair for all that is broken."""

from dataclasses import dataclass, field
from pathlib import Path

from mxnet_issues.doctor.companions import Companion, companions, try_companion
from mxnet_issues.doctor.diagnosis import diagnose
from mxnet_issues.doctor.inventory import take_inventory
from mxnet_issues.doctor.own_environment import Description
from mxnet_issues.doctor.repair.plan import Trouble, plan_repair
from mxnet_issues.doctor.repair.record import Repair
from mxnet_issues.errors import UserError
from mxnet_issues.model.observation import Observation
from mxnet_issues.recipes.evidence import Recipes
from mxnet_issues.runner.interpreter import Interpreter
from mxnet_issues.runner.trial import Runner
from mxnet_issues.search.cache import load_index
from mxnet_issues.search.records import Match


@dataclass(frozen=True)
class Job:
    """How one installed library fared."""

    companion: Companion
    observation: Observation
    #: The pages that describe its failure.
    matches: list[Match]

    @property
    def causes(self) -> list[str]:
        """The ids of the pages that surely describe its failure."""
        return _sure(self.matches)


@dataclass(frozen=True)
class Health:
    """What fails in an environment, why, and how to mend it."""

    jobs: list[Job] = field(default_factory=list)
    repair: Repair = field(default_factory=Repair)
    #: The pages that describe MXNet's own failure, if it has one.
    matches: list[Match] = field(default_factory=list)

    @property
    def failed(self) -> list[Job]:
        """The jobs of the libraries that do not work."""
        return _failed(self.jobs)


def examine_health(
    runner: Runner,
    interpreter: Interpreter,
    description: Description,
    catalog: Path,
    *,
    run_jobs: bool,
) -> Health:
    """The libraries are tried only where MXNet itself works."""
    failure = description.failure
    matches = diagnose(failure, load_index(catalog)) if failure else []
    try:
        inventory = take_inventory(runner, interpreter)
    except UserError as error:  # The repros may still run, and they are the point of `check`.
        return Health(repair=Repair(notes=[str(error)]), matches=matches)

    recipes = Recipes(catalog)
    jobs = []
    if run_jobs and inventory.finds_mxnet and not failure:
        for companion in companions(recipes.table, inventory):
            seen = try_companion(runner, interpreter, companion)
            causes = [] if seen.passed else diagnose(seen, load_index(catalog))
            jobs.append(Job(companion, seen, causes))
    failed = _failed(jobs)
    trouble = Trouble(
        mxnet=failure is not None,
        numpy=description.facts["numpy"] is None,
        libraries=[job.companion for job in failed],
        is_explained=bool(_sure(matches)) if failure else all(job.causes for job in failed),
    )
    return Health(jobs, plan_repair(recipes, inventory, trouble), matches)


def _failed(jobs: list[Job]) -> list[Job]:
    return [job for job in jobs if not job.observation.passed]


def _sure(matches: list[Match]) -> list[str]:
    return [each["id"] for each in matches if each["confidence"] == "match"]
