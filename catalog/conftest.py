"""Lets `pytest catalog` collect the pages in this folder."""

from pathlib import Path

import pytest

from mxnet_issues.pytest_plugin import CatalogPlugin, add_options


def pytest_addoption(parser: pytest.Parser) -> None:
    add_options(parser)


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(CatalogPlugin(config, Path(__file__).parent))
