import pytest


@pytest.mark.parametrize(
    ("scores", "ending"),
    [([0, 900, 900, 900, 900], 1), ([-900] * 4, -1), ([900, None, 900, 900], None), ([5] * 8, 0), ([5] * 7, None)],
)
def test_adjudication_needs_both_engines_to_agree_for_long_enough(job, scores, ending):
    job("uci")
    from evolve.external.uci.referee import Adjudication, adjudicated

    found = adjudicated(scores, len(scores), Adjudication(resign_moves=2, draw_moves=2, draw_after=4))
    assert (found and found.white_lead) == ending
