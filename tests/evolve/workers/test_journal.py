from tests.support.runs import SMALL_PLAYOFF, champion, journalled, line_count, start, survivors, wait_until


def test_a_long_generation_keeps_its_finished_games(evolve, toy_job, tmp_path):
    job = toy_job("options: {seconds: 0.001, log: true}", "generations: 1", "tournament: {rounds: 12}", SMALL_PLAYOFF)
    (tmp_path / "hold").write_text("170")
    process = start("run", job, "--out", "run", "--jobs", 2)
    wait_until(lambda: journalled(tmp_path / "run/games.journal") > 40)
    process.kill()
    process.communicate()
    wait_until(lambda: not survivors(process))
    (tmp_path / "hold").unlink()
    kept, before = journalled(tmp_path / "run/games.journal"), line_count(tmp_path / "games.log")
    evolve("resume", "run")
    assert line_count(tmp_path / "games.log") - before == champion(tmp_path / "run")["provenance"]["games"] - kept
