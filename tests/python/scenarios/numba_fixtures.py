"""A pytest plugin with what numba-cuda's own tests need, on either package of bindings."""

import numpy
import pytest

# numba-cuda 0.30 compiles no kernel without this name, which NumPy 2.5 has dropped.
vars(numpy).setdefault("row_stack", numpy.vstack)


@pytest.fixture(scope="class")
def initialize_from_pytest_config(request):
    """numba-cuda's tests ask for this fixture, but their wheel does not include it."""
    request.cls._dump_failed_filechecks = False
