"""A pytest plugin. numba-cuda's tests ask for this fixture, which its wheel does not hold."""

import pytest


@pytest.fixture(scope="class")
def initialize_from_pytest_config(request):
    request.cls._dump_failed_filechecks = False
