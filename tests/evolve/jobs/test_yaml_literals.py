import pytest

from engine.errors import InputError
from evolve.jobs.job import load_job
from evolve.jobs.job_warnings import job_warnings
from evolve.jobs.resolve import ResolvedJob
from tests.support.programs import library

GENES = "genes: {x: {low: 0, high: 1}}"


def job_of(tmp_path, text, *overrides):
    (tmp_path / "job.yaml").write_text(text)
    return load_job(tmp_path / "job.yaml", overrides)


def test_a_programs_arguments_stay_as_typed_in_a_job_a_stage_an_override_and_a_run(tmp_path):
    words = ["perl", "1.10", "007", "1e3", "0x1F", "+5", "1_000", "True"]
    typed = f"[{', '.join(words)}]"
    text = f"game: script\n{GENES}\noptions: {{command: {typed}}}\nstages: [{{}}, {{options: {{command: {typed}}}}}]"
    job = job_of(tmp_path, text)
    assert [stage.game.options["command"] for stage in job.stages] == [words, words]
    assert job_of(tmp_path, ResolvedJob(job).to_yaml()).stages[0].game.options["command"] == words
    for stage in job_of(tmp_path, text, "options.command=[perl, 1.1, 7.50]").stages:
        assert stage.game.options["command"] == ["perl", "1.1", "7.50"]


def test_an_engines_settings_stay_as_typed(tmp_path):
    library("chess", "chess")
    text = f"game: uci\nname: 007\n{GENES}\noptions: {{command: e, depth: 1, settings: {{Net: 1.10}}}}"
    job = job_of(tmp_path, text, "options.settings.Id=007")
    assert (job.name, job.stages[0].game.options["settings"]) == ("007", {"Net": "1.10", "Id": "007"})


def test_a_plug_ins_options_stay_numbers(toy_job):
    job = load_job(toy_job("options: {aim_at: {x: 1.10}}"))
    assert job.stages[0].game.options["aim_at"] == {"x": 1.1}


def test_an_option_without_a_value_must_still_be_known(tmp_path):
    with pytest.raises(InputError, match=r"line 2: options\.guess: not an option"):
        job_of(tmp_path, "game: mastermind\noptions: {guess}")
    assert job_of(tmp_path, "game: mastermind\noptions: {pegs: }").stages[0].game.options["pegs"] == 4


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("options: {pegs}", "options.pegs: has no value"),
        ("genes: {'*': {step: 1, frozen}}", "as in frozen: true"),
        ("generations: 2.000", "could be 2 or 2000"),
    ],
)
def test_a_slip_that_is_valid_yaml_is_refused(tmp_path, line, cure):
    with pytest.raises(InputError, match=f"line 2: .*{cure}"):
        job_of(tmp_path, f"game: mastermind\n{line}")


def test_a_plug_ins_option_that_is_unlike_its_default_is_doubted(tmp_path):
    source = "from engine.game import *\nclass Mine(Game):\n    options = {'swap': True, 'net': 'a', 'size': 1}"
    (tmp_path / "mine.py").write_text(source)
    job = f"game: mine.py:Mine\n{GENES}\noptions: "
    swap, net = job_warnings(job_of(tmp_path, job + "{swap: yes, net: 1.10, size: 1.10}"))
    assert "Write true or false" in swap
    assert "1.10 reaches the game as 1.1" in net
    assert not list(job_warnings(job_of(tmp_path, job + "{swap: false, net: '1.10'}")))
    with pytest.raises(InputError, match=r"options\.swap: .*Write true or false"):
        list(job_warnings(job_of(tmp_path, job + "{swap: no}")))
