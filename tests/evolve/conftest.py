from functools import partial

import pytest

from tests.support.runs import SMALL_PLAYOFF


@pytest.fixture
def small_job(toy_job):
    """As `toy_job`, with a short playoff, for a test that doesn't mind how good the champion is."""
    return partial(toy_job, SMALL_PLAYOFF)
