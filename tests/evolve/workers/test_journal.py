from engine.game import Pairing, Player
from engine.genes import Weights
from evolve.games.loading import GameSpec, forget_games
from evolve.workers.journal import GameKeys, Journal
from tests.support.runs import SMALL_PLAYOFF, champion, journalled, line_count, start, survivors, wait_until
from tests.support.toy_game import Darts


def test_a_games_key_changes_with_all_that_decides_its_result(toy_job, tmp_path):
    toy_job()
    near, far = (Player(Weights.of(Darts.genes, {"x": x})) for x in (3, -9))

    def key(players=(near, far), seed=1, **options):
        forget_games()
        return GameKeys(GameSpec.of("toy_game.py:Darts", options, tmp_path))(Pairing(players, seed))

    assert key() == key((Player(near.weights, name="another name"), far))
    others = [near, Player(fixed="blind"), Player(far.weights, options={"depth": 2})]
    keys = [key(), key(seed=2), key(aim_at={"x": 0}), key((far, near)), *(key((near, other)) for other in others)]
    with (tmp_path / "toy_game.py").open("a") as source:
        source.write("# Edited.\n")
    assert len({*keys, key()}) == 8


def test_a_damaged_line_is_dropped_and_the_others_are_kept(tmp_path):
    path = tmp_path / "games.journal"
    for name, score in (("changed", 0.25), ("sound", 0.5), ("cut short", 0.75)):
        Journal(path).add({name: [score]})
    path.write_bytes(path.read_bytes().replace(b"0.25", b"0.26")[:-3])
    Journal(path).add({"later": [1]})
    assert Journal(path).found == {"sound": [0.5], "later": [1]}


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
