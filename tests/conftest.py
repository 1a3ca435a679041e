import pytest
from hypothesis import HealthCheck, settings

from mxnet_issues.catalog import Catalog
from support import PROJECT, Sandbox

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def small_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def sandbox(tmp_path, small_cache, monkeypatch):
    """A catalog whose two builds are releases of six, so that trials are real and quick."""
    monkeypatch.setenv("MXNET_ISSUES_CACHE", str(small_cache))
    return Sandbox(tmp_path / "a cätalog")


@pytest.fixture(scope="session")
def catalog():
    return Catalog(PROJECT / "catalog")


@pytest.fixture(scope="session")
def entries(catalog):
    return catalog.entries()
