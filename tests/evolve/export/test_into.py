"""`evolve export --into`."""

import json
import resource
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest

from engine.weights import WeightsFile, read_weights
from evolve.export.into import export_into

SOURCE = b"\xef\xbb\xbf// caf\xe9\r\nint8_t pst[2][2] = {\r\n    0,   0, // 1\r\n    0,   0 };\r\nint tempo = 10;"
TUNED = b"\xef\xbb\xbf// caf\xe9\r\nint8_t pst[2][2] = {\r\n  -10,   5, // 1\r\n    0, 100 };\r\nint tempo = -3;"
PST = np.array([[-10, 5], [0, 100]])


@pytest.fixture
def champion(tmp_path):
    def write(tempo_in="eval.c", **values):
        found = {"pst": {"file": "eval.c", "shape": [2, 2]}, "tempo": {"file": tempo_in, "shape": []}}
        job = {"source": {"found": {name: {**facts, "kind": "integer"} for name, facts in found.items()}}}
        WeightsFile("uci", {"pst": PST, "tempo": -3, **values}, {"job": job}).write(tmp_path / "champion.json")
        (tmp_path / "eval.c").write_bytes(SOURCE)
        return tmp_path / "champion.json"

    return write


def test_only_the_numbers_change_and_a_link_and_a_mode_are_kept(evolve, champion, tmp_path):
    weights = champion()
    (tmp_path / "eval.c").chmod(0o750)
    (tmp_path / "link.c").symlink_to("eval.c")
    changed, proof = evolve("export", weights, "--into", "link.c").out.splitlines()
    assert changed == "link.c: 4 numbers changed"
    assert "nothing is proven" in proof
    status = (tmp_path / "eval.c").stat()
    assert ((tmp_path / "eval.c").read_bytes(), status.st_mode & 0o777) == (TUNED, 0o750)
    assert "0 numbers changed" in evolve("export", weights, "--into", "eval.c").out
    assert (tmp_path / "eval.c").stat().st_mtime_ns == status.st_mtime_ns
    assert sorted(path.name for path in tmp_path.iterdir()) == ["champion.json", "eval.c", "link.c"]


def test_a_gene_that_the_job_reshaped_goes_back_in_the_sources_shape(evolve, champion, tmp_path):
    evolve("export", champion(pst=PST.ravel()), "--into", "eval.c")
    assert (tmp_path / "eval.c").read_bytes() == TUNED


@pytest.mark.parametrize(
    ("old", "new", "values", "message"),
    [
        (b"[2][2]", b"[4]", {}, "eval.c, line 2: pst is of shape [4], but in the run it was of shape [2, 2]"),
        (b"tempo = 10", b"tempo[] = {1, 2}", {}, "line 5: tempo is of shape [2], but in the run it was one number"),
        (b"tempo", b"tempi", {}, "no constant or array is named 'tempo'. Did you mean 'tempi'?"),
        (b"10;", b"10 + 1;", {}, "line 5: tempo holds '10 + 1'"),
        (b"", b"", {"pst": PST * 2}, "line 2: pst has a type that only holds -128 to 127"),
        (b"", b"", {"tempo": 0.5}, "line 5: tempo holds whole numbers"),
    ],
)
def test_a_source_that_no_longer_fits_is_left_as_it_is(evolve, champion, tmp_path, old, new, values, message):
    weights = champion(**values)
    (tmp_path / "eval.c").write_bytes(edited := SOURCE.replace(old, new))
    assert message in evolve("export", weights, "--into", "eval.c", status=2).err
    assert (tmp_path / "eval.c").read_bytes() == edited


def test_several_files_are_written_together_or_not_at_all(evolve, champion, tmp_path):
    weights, table = champion(tempo_in="search.h"), SOURCE.partition(b"int tempo")[0]
    (tmp_path / "eval.c").write_bytes(table)
    (tmp_path / "search.h").write_text("#define tempo TEN\n")
    evolve("export", weights, "--into", "eval.c", "--into", "search.h", status=2)
    assert (tmp_path / "eval.c").read_bytes() == table
    assert "not written: tempo" in evolve("export", weights, "--into", "eval.c").out
    (tmp_path / "search.h").write_text("#define tempo 10\n")
    evolve("export", weights, "--into", "eval.c", "--into", "search.h")
    assert (tmp_path / "search.h").read_text() == "#define tempo -3\n"


def test_weights_from_any_run_go_into_the_constants_of_their_names(evolve, tmp_path):
    WeightsFile("script", {"greed": 0.25, "other": 1}).write(tmp_path / "weights.json")
    (tmp_path / "bot.py").write_text("greed = 1.0\n")
    evolve("export", "weights.json", "--into", "bot.py")
    assert (tmp_path / "bot.py").read_text() == "greed = 0.25\n"
    (tmp_path / "bot.py").write_text("fear = 1.0\n")
    assert "defines none of the genes" in evolve("export", "weights.json", "--into", "bot.py", status=2).err
    assert "either --output" in evolve("export", "weights.json", status=2).err


def test_no_file_is_written_if_the_disk_has_no_room_for_one(evolve, tmp_path):
    WeightsFile("script", {"a": 2, "b": 2}).write(tmp_path / "weights.json")
    texts = {"a.c": "int a = 1;", "b.c": "int b = 1;" + " " * 6000}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2048, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            export_into(tmp_path / "weights.json", [tmp_path / name for name in texts])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {path.name: path.read_text() for path in tmp_path.glob("*.c*")} == texts


@pytest.fixture
def crown(evolve, tmp_path, build_cache):
    """Run on `w = [3, 4]` with w[1] frozen, and return a way to give the run's champion another w[0]."""
    (tmp_path / "bot.py").write_text("import sys, w\nfor _ in sys.stdin: print('{\"scores\": [0]}', flush=True)")
    (tmp_path / "w.py").write_text("w = [3, 4]")
    job = {
        "game": "script",
        "options": {"command": [sys.executable, "-S", "bot.py"], "seats": 1},
        "source": {"files": "w.py"},
        "genes": {"w": {"low": 0, "high": 50}, "w[1]": {"frozen": True}},
        "generations": 1,
        "optimizer": {"kind": "ga", "population": 2},
        "playoff": {"pairs": 1, "verdict_pairs": 1},
    }
    (tmp_path / "job.yaml").write_text(json.dumps(job))
    evolve("run", "job.yaml", "--out", "r")
    first = read_weights(tmp_path / "r")
    return lambda number: replace(first, values={"w": np.array([number, 4])}).write(first.path)


def test_an_export_replaces_the_runs_own_numbers_and_never_an_edit(evolve, crown, tmp_path):
    def exported(text, origin="r", status=0):
        (tmp_path / "w.py").write_text(text)
        printed = evolve("export", origin, "--into", "w.py", status=status)
        assert not status or (tmp_path / "w.py").read_text() == text
        return printed.err if status else (tmp_path / "w.py").read_text()

    crown(9)
    assert "line 1: this would overwrite edits made since the run began: w[0] is 33 and was 3." in exported(
        "w = [33, 4]", status=2
    )
    assert exported("w = [3, 40]") == "w = [9, 40]"
    crown(12)
    assert exported("w = [9, 40]") == "w = [12, 40]"
    assert "on fresh seeds" in evolve("export", "r", "--into", "w.py").out
    evolve("export", "r", "--output", "copy.json")
    assert "w has changed since the run began" in exported("w = [33, 4]", "copy.json", status=2)
    assert exported("w = [3, 4]", "copy.json") == "w = [12, 4]"


def test_the_champions_of_neighbouring_runs_can_be_tried_in_turn(evolve, crown, tmp_path):
    crown(9)
    shutil.copytree(tmp_path / "r", tmp_path / "other")
    crown(12)
    for run, text in (("other", "w = [9, 4]"), ("r", "w = [12, 4]"), ("other", "w = [9, 4]")):
        evolve("export", run, "--into", "w.py")
        assert (tmp_path / "w.py").read_text() == text
