import itertools
import json
from collections import Counter
from random import Random

import numpy as np
import pytest

from engine.conformance import check_game
from engine.game import Pairing, Player, Setup
from engine.genes import Weights
from engine.mastermind import symmetry
from engine.mastermind.game import Mastermind
from engine.mastermind.position import Positions
from engine.mastermind.rules import Codes, Reply, Shape, reply_to
from engine.mastermind.splits import distinct_splits, split_sizes
from engine.weights import shipped_champion
from tests.support.naive_mastermind import naive_reply
from tests.support.runs import champion, everything_but_times

SHAPES = [Shape(4, 6), Shape(1, 5), Shape(2, 40), Shape(7, 3), Shape(4, 7, repeats=False)]


def all_games(engine, *arguments):
    """Return the games' lengths, having checked that each guess depends on the replies so far and nothing else."""
    games, guess_after = json.loads(engine("", "mastermind", "--all", "--json", *arguments).out)["games"], {}
    for secret, guesses in games.items():
        assert guesses.index(secret) == len(guesses) - 1
        for turn, guess in enumerate(guesses):
            assert guess_after.setdefault(tuple(naive_reply(own, secret) for own in guesses[:turn]), guess) == guess
    return [len(guesses) for guesses in games.values()]


def test_replies_of_the_published_games():
    games = {
        "YYGB": "BOGP11 BYOK11",
        "YGKY": "BBBB00 BBGG01 BBKK10 BBYY11 GYKY22",
        "GROB": "BBRR02 BBBB10 GGBG11 RYYY01 OOKO01",
        "YBGG": "YYBB11",
    }
    for secret, turns in games.items():
        assert all(reply_to(turn[:4], secret) == (int(turn[4]), int(turn[5])) for turn in turns.split())


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_splits_agree_with_naive_replies(shape):
    codes, rng = Codes(shape), Random(1)
    remaining = np.array(sorted(rng.sample(range(len(codes.everything)), 5)), np.int32)
    for guess, sizes in zip(codes.everything, split_sizes(codes, codes.everything, remaining), strict=True):
        naive = [Reply(*naive_reply(codes[guess], codes[secret])).number for secret in remaining]
        assert {reply: size for reply, size in enumerate(sizes) if size} == Counter(naive)
        assert codes.replies(codes[guess], remaining).tolist() == naive


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_symmetry_drops_only_guesses_that_could_never_be_chosen(shape, monkeypatch):
    monkeypatch.setattr(symmetry, "_WORTHWHILE_REPLIES", 0)
    codes = Codes(shape)
    start = Positions(codes).start()
    assert len(symmetry.guesses_to_try(codes, start.remaining)) < len(codes.everything) / 4
    for position in [start, *start.parts(1)]:
        fewer = distinct_splits(codes, symmetry.guesses_to_try(codes, position.remaining), position.remaining)
        assert fewer.guesses.tolist() == distinct_splits(codes, codes.everything, position.remaining).guesses.tolist()


@pytest.mark.parametrize(
    ("strategy", "total", "worst"),
    [("knuth", 5801, 5), ("entropy", 5722, 6), ("expected-size", 5696, 6), ("most-parts", 5668, 6)],
)
def test_the_baselines_give_the_published_totals(engine, strategy, total, worst):
    lengths = all_games(engine, "--strategy", strategy)
    assert (len(lengths), sum(lengths), max(lengths)) == (1296, total, worst)


def test_first_consistent_agrees_with_a_naive_one(engine):
    def total(remaining):
        parts = {}
        for secret in remaining[1:]:
            parts.setdefault(naive_reply(remaining[0], secret), []).append(secret)
        return len(remaining) + sum(map(total, parts.values()))

    assert sum(all_games(engine, "--strategy", "first-consistent")) == total(
        list(itertools.product(range(6), repeat=4))
    )


@pytest.mark.parametrize(
    ("strategy", "colours", "secret", "opening"),
    [("count-then-order", "BGKYOP", "YGKY", "BBBB BBGG BBKK BBYY"), ("background", "BRGYOK", "GROB", "BBRR BBBB")],
)
def test_the_methods_that_people_use(engine, strategy, colours, secret, opening):
    game = engine("", "mastermind", "--strategy", strategy, "--colours", colours, "--secret", secret).out
    assert " ".join(line.split()[0] for line in game.splitlines()).startswith(opening)
    assert max(all_games(engine, "--strategy", strategy)) <= 10


def test_the_shipped_champions(engine):
    assert sum(all_games(engine)) <= 5629
    careful = all_games(engine, "--weights", shipped_champion("mastermind-5-guesses"))
    assert (max(careful), sum(careful) <= 5640) == (5, True)
    rivals = [sum(all_games(engine, "--colours", 7, "--strategy", name)) for name in ("entropy", "most-parts")]
    assert sum(all_games(engine, "--colours", 7)) < min(rivals)
    assert engine("", "mastermind", "--pegs", 5, "--colours", 8, "--secret", 88213).out.endswith("5 black 0 white\n")


@pytest.mark.parametrize("options", [{"pegs": 3, "colours": 5}, {"pegs": 6, "colours": 3}, {"repeats": False}])
def test_fitness_counts_the_bots_own_games(engine, tmp_path, options):
    game, rng = Mastermind(Setup(options | {"guesses": 4})), Random(2)
    values = {gene.name: rng.randint(-3, 9) * gene.step for gene in game.genes}
    provenance = {"job": {"options": options}}
    (tmp_path / "w.json").write_text(
        json.dumps({"format": 1, "game": "mastermind", "weights": values, "provenance": provenance})
    )
    lengths = np.array(all_games(engine, "--weights", tmp_path / "w.json"))
    pairing = Pairing((Player(Weights.of(game.genes, values)),), 1)
    results = game.play([pairing])
    assert results.scores[0, 0] == pytest.approx(-lengths.mean())
    assert results.odds[0, 0] == pytest.approx([(lengths <= 4).mean(), 0, (lengths > 4).mean()])
    sampled = Mastermind(Setup(options | {"sample": len(lengths) - 1}))
    assert round(sampled.play([pairing]).scores[0, 0] * (len(lengths) - 1)) + lengths.sum() in lengths
    assert check_game(sampled, 3) == []


def test_evolution_beats_every_baseline_on_a_small_board(evolve, tmp_path):
    small = ["options={pegs: 3, colours: 6}", "generations=8", "stages.1.optimizer={population: 60, elites: 10}"]
    for jobs in (1, 2):
        evolve("run", "mastermind", *(f"--set={key}" for key in small), "--out", jobs, "--jobs", jobs)
    assert everything_but_times(tmp_path / "1") == everything_but_times(tmp_path / "2")
    rivals = ["knuth", "entropy", "expected-size", "most-parts", "background"]
    standings = json.loads(evolve("tournament", *rivals, "1", "--json", "--jobs", 1).out)["standings"]
    total = champion(tmp_path / "1")["provenance"]["stages"][-1]["figures"][0]["value"]
    assert (standings[0]["player"], standings[0]["points"]) == ("1", pytest.approx(1 - total / 216))
    assert "gap to the leader" in evolve("match", "1", "knuth", "--jobs", 1).out
    assert "no Elo" in evolve("match", "1", "knuth", "--sprt", "0,5", status=2).err


@pytest.mark.parametrize(
    "history",
    [
        "1123 1 1\n1425 0 2\n",
        "\ufeffguess,black,white\r\n1123,1,1\r\n\r\n1425,0,2 ",
        "1. 1 1 2 3: 1 black, 1 white  # A start.\n2) 1-4-2-5: 2 white",
        "Guess 1: 1123 black white\n#2 1425 white white",
        "AABC 1b1w\nadbe WW",
        "RRGB 1 red 1 white\nrygo white=2 black=0",
        "Red, red, green, blue: 1 exact 1 white\nred yellow green orange -> 0 2",
    ],
)
def test_a_history_as_people_write_it(engine, history):
    codes = itertools.product("123456", repeat=4)
    fitting = [code for code in codes if (naive_reply("1123", code), naive_reply("1425", code)) == ((1, 1), (0, 2))]
    advice = json.loads(engine(history, "mastermind", "--json").out)
    plain = engine("", "mastermind", "1123 1 1", "1425 0 2").out
    assert plain.endswith(f"\n{len(fitting)} codes remain\n")
    assert advice["remaining"] == len(fitting)
    colours = "".join(word[0] for word in advice["guess"].split()) if " " in advice["guess"] else advice["guess"]
    alphabet = "ABCDEF" if history.startswith("A") else "RGBYOP"
    assert colours.upper().translate(str.maketrans(alphabet, "123456")) == plain[:4]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["1111 0 0", "2345 1 1", "1122 3 0"], "fits them all: turn 1 (1111 0 0) and turn 3 (1122 3 0)."),
        (["1234 3 1"], "turn 1 (1234 3 1): no code gives that reply"),
        (["1234 3 2"], "the reply has 5 pegs"),
        (["1237 1 0"], "'7' is not a colour"),
        (["12345 1 0"], "a code has 4 pegs"),
        (["1234 "], "must have a reply"),
        (["red red gren blue 1 0"], "Did you mean 'green'?"),
        (["RGBY 1 0", "OPKK 0 0"], "turn 2: in 'OPKK 0 0', these 7 colours"),
        (["--pegs", 6, "--colours", 7], "117,649 codes pass the limit of 100,000"),
        (["--no-repeats", "--secret", "1123"], "different colours"),
        (["--no-repeats", "--colours", 3], "need as many colours"),
        (["--strategy", "knut"], "Did you mean 'knuth'?"),
    ],
)
def test_bad_input(engine, arguments, message):
    assert message in engine("", "mastermind", *arguments, status=2).err
