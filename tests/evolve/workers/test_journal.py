from tests.support.runs import SMALL_PLAYOFF, champion, line_count, start, wait_until


def test_a_long_generation_keeps_its_finished_games(evolve, toy_job, tmp_path):
    job = toy_job("options: {seconds: 0.02, log: true}", "generations: 1", "tournament: {rounds: 12}", SMALL_PLAYOFF)
    process = start("run", job, "--out", "run", "--jobs", 2)
    wait_until(lambda: line_count(tmp_path / "games.log") >= 170)
    process.kill()
    process.communicate()
    before = line_count(tmp_path / "games.log")
    evolve("resume", "run", "--jobs", 2)
    assert line_count(tmp_path / "games.log") - before < champion(tmp_path / "run")["provenance"]["games"] - 80
