import base64
import json
import pickle
import zlib
from dataclasses import asdict

import numpy as np
import pytest

from engine.errors import InputError, SettingError
from engine.game import Gene, Player, Table, Weights
from engine.genes.values import PatchedWeights
from engine.weights import WeightsFile, read_weights

GENES = [Gene("first", 0, 9, 1), Table("grid", (2, 3), -9, 9, [[1, 2, 3], [4, 5, 6]], "integer"), Gene("last", 0, 9, 7)]


def test_a_table_is_a_read_only_array_among_the_other_genes():
    player = Player(pickle.loads(pickle.dumps(Weights.of(GENES, {}))))
    assert player.weights.vector.tolist() == [1, 1, 2, 3, 4, 5, 6, 7]
    assert (player["first"], player["grid"][1, 0], player["last"]) == (1, 4, 7)
    assert json.dumps(player.weights.plain()) == '{"first": 1, "grid": [[1, 2, 3], [4, 5, 6]], "last": 7}'
    with pytest.raises(ValueError, match="read-only"):
        player["grid"][0, 0] = 5


@pytest.mark.parametrize(
    ("shape", "symmetry", "weights"),
    [
        ((8, 8), "square", 10),
        ((2, 3, 3), "square", 6),
        ((6, 8, 8), "mirror", 192),
        (5, "mirror", 3),
        (4, [7, 2, 2, 7], 2),
    ],
)
def test_symmetric_cells_are_one_weight(shape, symmetry, weights):
    table = Table("table", shape, 0, 1, symmetry=symmetry)
    tied = table.representatives.reshape(table.shape)
    assert len(np.unique(tied)) == weights
    assert (tied == tied[..., ::-1]).all()
    assert symmetry != "square" or (tied == np.rot90(tied, axes=(-2, -1))).all()


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ([1, 2, 1], r"found the shape \[3\]. Give \[2, 3\]"),
        ([[1, 2, 1], [1]], "rows of equal length"),
        ([[1, 2, 1], [1, "2", 1]], "only numbers"),
        ([[1, 2, 1], [1, 10, 1]], r"cell \[1, 1\]: 10 is out of range"),
        ([[1, 2.5, 1], [1, 2, 1]], r"cell \[0, 1\]: 2.5 is not a whole number"),
        ([[1, 2, 1], [1, 2, 3]], r"cells \[1, 0\] and \[1, 2\] differ"),
    ],
)
def test_a_bad_value_names_its_cell(value, message):
    with pytest.raises(SettingError, match=message):
        Weights.of([Table("grid", (2, 3), -9, 9, kind="integer", symmetry="mirror")], {"grid": value})


def test_numpy_numbers_are_numbers():
    gene = Gene("a", np.int8(2), np.float32(10), default=np.int64(5), kind="integer")
    assert gene.problem(gene.default) is None
    assert json.dumps([gene.low, gene.high, Weights.of([gene], {"a": np.float32(3)})["a"]]) == "[2, 10.0, 3]"


def test_a_gene_is_rebuilt_from_its_fields():
    assert Gene(**asdict(GENES[0])) == GENES[0]


def test_patched_weights_read_as_whole_ones_do():
    patched = PatchedWeights(Weights.of(GENES, {}), np.array([0, 5], np.int32), np.array([8.0, -5]))
    whole = Weights.of(GENES, {"first": 8, "grid": [[1, 2, 3], [4, -5, 6]]})
    assert pickle.loads(pickle.dumps(patched)) == whole
    assert patched.vector.tolist() == whole.vector.tolist()
    assert patched.digest != patched.base.digest


@pytest.mark.parametrize("scale", [1, 1e6, 0.1])
@pytest.mark.parametrize("shape", [(2, 3), (50, 100)])
def test_a_file_keeps_a_table_exactly(tmp_path, scale, shape):
    table = np.random.default_rng(0).integers(-999, 999, shape) * float(scale)
    WeightsFile("game", {"one": 1, "table": table}, {"note": "[\n 1,\n 2 ]"}).write(tmp_path / "w.json")
    content, file = json.loads((tmp_path / "w.json").read_text()), read_weights(tmp_path / "w.json")
    assert (content["format"], isinstance(content["weights"]["table"], list)) == (2, shape == (2, 3))
    assert (file.values["table"].tolist(), file.provenance) == (table.tolist(), {"note": "[\n 1,\n 2 ]"})


def packed(size, shape):
    return {"shape": shape, "type": "int16", "packed": base64.b64encode(zlib.compress(bytes(size))).decode()}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (packed(8, [5]), "damaged"),
        (packed(1 << 24, [5]), "damaged"),
        (packed(10, [5]) | {"packed": "AAAA"}, "damaged"),
        (packed(10, [-5, -1]), "damaged"),
        (packed(10, [10**5, 10**5]), "limit of 10,000,000"),
        ([[1, 2], [3]], "rows of equal length"),
        ([True, 2], "only numbers"),
    ],
)
def test_a_damaged_table_is_refused(tmp_path, table, message):
    (tmp_path / "w.json").write_text(json.dumps({"format": 2, "game": "game", "weights": {"table": table}}))
    with pytest.raises(InputError, match=f"w.json, line 1: table: .*{message}"):
        read_weights(tmp_path / "w.json")
