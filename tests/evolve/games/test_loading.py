import pytest

import evolve as trainer
from tests.support.toy_game import PLUG_IN


def test_an_edited_game_is_loaded_again_and_its_errors_name_its_own_line(tmp_path):
    job = {"game": f"{tmp_path / 'mine.py'}:Mine", "generations": 1, "optimizer": {"population": 2}}
    (tmp_path / "mine.py").write_text(PLUG_IN.format(step=1, chance="players[0]['sise']"))
    with pytest.raises(trainer.RunError, match=r"Did you mean 'size'.*mine.py, line 10"):
        trainer.train(job, tmp_path / "first", jobs=1, quiet=True)
    (tmp_path / "mine.py").write_text("import sys\nsys.exit()")
    with pytest.raises(trainer.InputError, match=r"SystemExit.*mine.py, line 2"):
        trainer.train(job, tmp_path / "second", jobs=1, quiet=True)
