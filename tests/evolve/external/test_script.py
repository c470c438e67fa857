import json

import pytest

from tests.support.programs import heard
from tests.support.runs import champion


@pytest.mark.parametrize("seats", [1, 2])
def test_a_script_stays_running_and_is_tuned(evolve, job, tmp_path, seats):
    path = job("script", options={"seats": seats}, generations=15, optimizer={"population": 16})
    evolve("run", path, "--out", "run", "--jobs", 2)
    assert champion(tmp_path / "run")["weights"]["größe"] == pytest.approx(7, abs=0.5)
    assert len({process for process, _ in heard(tmp_path)}) <= 2
    assert len(json.loads(heard(tmp_path)[0][1])["players"]) == seats
    evolve("export", "run", "--output", "options.txt")
    assert (tmp_path / "options.txt").read_text(encoding="utf-8").startswith("größe=")
    assert "only the built-in games" in evolve("export", "run", "--output", "bot.py", status=2).err
    assert "Name its job with --job" in evolve("match", "run/champion.json", "zero", status=2).err
