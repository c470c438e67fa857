import pytest


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["go9-quik"], "Did you mean 'go9-quick'?"),
        (["go9-quick", "--set", "generations"], "write KEY=VALUE"),
        (["go9-quick", "--set", "optimiser.population=8"], "--set optimiser: unknown key. Did you mean 'optimizer'?"),
        (["go9-quick", "--set", "options.size=3"], "--set options.size: 3 is out of range"),
        (["go9-quick", "--set", "stages.0.generations=3"], "no such stage"),
        (["go9-quick", "--jobs", "0"], "--jobs"),
    ],
)
def test_bad_arguments(evolve, arguments, message):
    assert message in evolve("run", *arguments, status=2).err
