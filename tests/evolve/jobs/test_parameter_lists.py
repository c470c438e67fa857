import json

import pytest

from engine.errors import InputError
from evolve.jobs.parameter_lists import read_parameter_list
from tests.support.runs import champion

RULES = {
    "Rook Value[0]": {"low": 400, "high": 600, "default": 500, "step": 10, "kind": "integer"},
    "x": {"low": 0, "high": 5, "default": 1.5, "step": 0.25, "kind": "real"},
}
WEATHER_FACTORY = {
    name: {"value": rule["default"], "min_value": rule["low"], "max_value": rule["high"], "step": rule["step"]}
    for name, rule in RULES.items()
}


@pytest.mark.parametrize(
    "text",
    [
        "Rook Value[0], int, 500.0, 400.0, 600.0, 10.0, 0.002\nx, float, 1.5, 0, 5, 0.25, 0.002\n",
        "\ufeffRook Value[0],500.3,400,600,10,0.0020\r\n\r\n# Search\r\nx,1.5,0,5,0.25,2e-3,,",
        'name;type;start;min;max;c_end;r_end\n"Rook Value[0]";INT;500;400;600;10;0.002\nx;float;1.5;0;5;0.25;0.002',
        "Rook Value[0]\t500\t400\t600\t10\t0.002\nx\t1.5\t0\t5\t0.25\t0.002",
        "sep=;\nMine;;\nMax;Min;Name;Value;Note;C end\n600;400;Rook Value[0];500;ok;10\n5;0;x;1,5;;0,25",
        "// Mine\n" + json.dumps(WEATHER_FACTORY, indent="\t"),
    ],
)
def test_each_tuners_list_gives_the_same_genes(tmp_path, text):
    (tmp_path / "list").write_text(text, encoding="utf-8")
    assert read_parameter_list(tmp_path / "list") == RULES


@pytest.mark.parametrize(
    ("given", "rule"),
    [
        ("Integer(0, 16)", {"low": 0, "high": 16, "kind": "integer"}),
        ("Real(low=0.5, high=2, prior='log-uniform')", {"low": 0.5, "high": 2, "kind": "real"}),
        ("(0.0, 1.0)", {"low": 0, "high": 1, "kind": "real"}),
        ([1, 9], {"low": 1, "high": 9, "kind": "integer"}),
        ("Categorical(['Always', 'Fail High'])", {"choices": ["Always", "Fail High"]}),
        ("Categorical([1, 2, 4])", {"choices": [1, 2, 4]}),
        ("Categorical(['true', 'false'])", {"kind": "flag"}),
    ],
)
def test_the_ranges_of_chess_tuning_tools_are_genes(tmp_path, given, rule):
    (tmp_path / "list").write_text(json.dumps({"engines": [{"command": "x"}], "parameter_ranges": {"A b": given}}))
    assert read_parameter_list(tmp_path / "list") == {"A b": rule}


def test_weather_factorys_older_form_has_the_usual_step(tmp_path):
    (tmp_path / "list").write_text('{"a": {"value": 50, "min_value": 0, "max_value": 100, "elo_per_val": 0.2}}')
    assert read_parameter_list(tmp_path / "list") == {"a": {"low": 0, "high": 100, "default": 50, "kind": "integer"}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,1,0,2,1,0.002\nb, float, 1,5, 0, 2, 1, 0.002", "line 2: found"),
        ("a;1,500;0;2;1;0,002", "has '1,500' in place of a number"),
        ("a,0,1,2,1,0.002", "outside its range"),
        ("a,1,0,2,0,0.002", "Give one above 0"),
        ("a,1,0,inf,1,0.002", "in place of a number"),
        ("a,1,0,2,1,0.002\na,1,0,2,1,0.002", "line 2: 'a' is listed twice"),
        ("a, 5", "Write OpenBench's"),
        ('{\n"a": {"value": 1}}', "line 2: a: give it weather-factory's keys"),
        ("\n", "lists no parameter"),
    ],
)
def test_a_list_that_would_be_misread_is_refused(tmp_path, text, message):
    (tmp_path / "list").write_text(text)
    with pytest.raises(InputError, match=message):
        read_parameter_list(tmp_path / "list")


def test_a_job_takes_its_genes_from_a_list_and_gives_one_back(evolve, toy_job, tmp_path):
    lines = [
        "x, float, 0, -9, 9, 1, 0.002",
        "y,0,-9,9,0.4,0.002",
        "count, int, 5, 0, 9, 1, 0.002",
        "dart,20,0,40,5,0.002",
    ]
    (tmp_path / "spsa.txt").write_text("\n".join(lines))
    job = toy_job("genes: spsa.txt", "generations: 2", "playoff: {pairs: 2, verdict_pairs: 2}")
    evolve("run", job, "--set", "game=toy_game.py:Blank", "--set", "genes.dart.frozen=true", "--out", "run")
    (tmp_path / "spsa.txt").unlink()
    evolve("resume", "run", "--set", "generations=3")
    evolve("export", "run", "--output", "tuned.csv")
    weights = champion(tmp_path / "run")["weights"]
    assert (tmp_path / "tuned.csv").read_text() == "".join(f"{name}, {value}\n" for name, value in weights.items())
    assert (weights["dart"], type(weights["count"]), type(weights["y"])) == (20, int, float)
    assert "there is no file" in evolve("run", job, status=2).err
