"""These tests use the real lean-dojo, and are skipped without it."""

import pytest

from pybridge.dojo.adapter import require_lean_dojo
from pybridge.errors import InvalidInput


@pytest.fixture(scope="session")
def lean_dojo():
    """The folder of the installed package."""
    try:
        return require_lean_dojo()
    except InvalidInput as error:
        pytest.skip(str(error))
