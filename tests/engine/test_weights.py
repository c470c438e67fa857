"""Weights files as people really save them, and as they get them wrong."""

import json

import numpy as np
import pytest

from engine.errors import InputError
from engine.go.genes import GO_GENES
from engine.weights import read_weights
from tests.support.inputs import POSITION, SAVED_AS, WEIGHTS


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("capture_1", "captrue_1", "line 5: captrue_1: no such gene. Did you mean 'capture_1'?"),
        ("500", "NaN", "line 5: capture_1: NaN"),
        ("500", "1e999", "line 5: capture_1: NaN and infinity"),
        ("500", "1.5", "line 5: capture_1: 1.5 is not a whole number"),
        ("500", "1,5", "line 5: Expecting property name enclosed in double quotes. That is a decimal comma"),
        ("500", '"500"', "line 5: capture_1: '500' is not a number"),
        ("500", "true", "is not a number"),
        ("500", "9" * 400, "out of range"),
        ("500", "[" * 100_000, "nested too deeply"),
        ("atari_1", "capture_1", "capture_1: duplicate key"),
        ('"go"', '"chess"', "line 3: game: these weights are for 'chess'"),
        ('"format": 1', '"format": 3', "Upgrade"),
        ('"weights"', '"wieghts"', "Did you mean 'weights'?"),
        ("500", "[1, 2]", "line 5: capture_1: found a table"),
    ],
    ids=range(14),
)
def test_bad_weights(tmp_path, engine, old, new, message):
    (tmp_path / "bad.json").write_text(WEIGHTS.replace(old, new))
    error = engine(POSITION, "go", "--weights", tmp_path / "bad.json", status=2).err
    assert "bad.json" in error
    assert message in error


def test_a_huge_file_is_refused(tmp_path):
    with (tmp_path / "w.json").open("wb") as file:
        file.truncate(257 << 20)
    with pytest.raises(InputError, match="limit of 256 MiB"):
        read_weights(tmp_path / "w.json")


def test_too_many_genes_are_refused(tmp_path):
    (tmp_path / "w.json").write_text(
        json.dumps({"format": 1, "game": "go", "weights": dict.fromkeys(range(100_001), 0)})
    )
    with pytest.raises(InputError, match="100,000 genes"):
        read_weights(tmp_path / "w.json")


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_weights_however_saved_give_the_clean_result(tmp_path, save):
    path = tmp_path / "mon fichier é"
    path.write_bytes(save(WEIGHTS))
    weights = read_weights(path).weights_for("go", GO_GENES)
    assert {name: value for name, value in weights.items() if np.any(value)} == {"capture_1": 500, "atari_1": -3}


def test_an_export_for_numpy_is_named_as_such(tmp_path):
    (tmp_path / "w.npz").write_bytes(b"PK\x03\x04\x89")
    with pytest.raises(InputError, match=r"NumPy's arrays .* Give a \.json file"):
        read_weights(tmp_path / "w.npz")
