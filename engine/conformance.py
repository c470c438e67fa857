"""Does a game keep the promises of the Game interface? Authors can call `check_game` from their own tests."""

import itertools
import math
from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from engine.errors import shown
from engine.game import LOSS, WIN, Game, Pairing, Player, Results, TurnGame
from engine.genes import Gene, Table, Weights
from engine.interface import MAX_SEATS
from engine.turns.checks import rule_problems

__all__ = ["check_game"]


def check_game(game: Game, games: int = 6, genes: Sequence[Gene] = ()) -> list[str]:
    """Play a few games, and return a sentence for each fault. `genes` serves a game that declares none."""
    if problem := declaration_problem(game):
        return [f"the game {problem}"]
    if isinstance(game, TurnGame) and (problems := rule_problems(game, genes or game.genes)):
        return problems
    pairings = trial_pairings(game, genes or game.genes, games)
    try:
        together = game.play(pairings)
        check_results(game, together, len(pairings))
        problem = repeat_problem(game.play, pairings, together)
    except Exception as error:
        problem = f"a game failed: {type(error).__name__}: {error}"
    return [problem] if problem else []


def repeat_problem(
    play: Callable[[Sequence[Pairing]], Results], pairings: Sequence[Pairing], first: Results
) -> str | None:
    """Play the games again, one by one and in another order, and say if any comes out differently."""
    for number, pairing in reversed(list(enumerate(pairings))):
        if outcome_of(play([pairing]), 0) != outcome_of(first, number):
            return (
                f"play doesn't repeat: the game with seed {pairing.seed} gave two results, so no run can be repeated. "
                "Draw all chance from the seed, use no clock, and carry nothing over between games "
                "(if the game has options.restart, set it to true)."
            )
    return None


def declaration_problem(game: object) -> str | None:
    """Say what is wrong with a game before it plays, in words that follow its name."""
    if not isinstance(game, Game):
        return "is not a Game. Subclass engine.game.Game."
    if not game.name:
        return "has no name. Give it one, or call super().__init__(setup)."
    if game.seats not in range(1, MAX_SEATS + 1):
        return f"has {game.seats} seats. Give it from 1 to {MAX_SEATS}."
    if isinstance(game, TurnGame) and game.seats != 2:
        return f"has {game.seats} seats, and a TurnGame has 2. Subclass engine.game.Game instead."
    if isinstance(game.fixed_players, str) or any(name != str(name).lower() for name in game.fixed_players):
        return "must list its fixed players, each as a name in lower case."
    if not isinstance(game.genes, Sequence) or not all(isinstance(gene, Gene) for gene in game.genes):
        return "must give its genes as a list of Gene and Table."
    for gene in game.genes:
        if gene.kind not in ("real", "integer", "choice") or not math.isfinite(gene.high - gene.low):
            return f"has a gene {gene.name!r} without a finite range and a kind of real, integer or choice."
        if isinstance(gene, Table) and (fault := gene.declaration_problem()):
            return f"has a table {gene.name!r} with a bad {fault[0]}: {fault[1]}"
        if problem := gene.problem(gene.default):
            return f"has a gene {gene.name!r} with a bad default: {problem}"
    return None


def check_results(game: Game, results: Results, count: int) -> None:
    """Raise ValueError unless these can be the results of `count` games."""
    if not isinstance(results, Results):
        raise ValueError(f"`play` returned {shown(results)}. Return Results, as Results.from_scores makes them")
    seats = (count, game.seats)
    if results.scores.ndim == 2 and (given := results.scores.shape) != seats:
        wrong = f"{given[1]} score{'s' * (given[1] != 1)} for {game.seats} seat{'s' * (game.seats != 1)}"
        wrong = wrong if given[0] == count else f"{given[0]} results for {count} games"
        raise ValueError(f"the game returned {wrong}. Return one for each")
    for name, shape in (("scores", seats), ("margins", seats), ("odds", (*seats, 3)), ("capped", seats[:1])):
        values = getattr(results, name)
        if values.shape != shape or not np.isfinite(values).all():
            raise ValueError(f"the game's `{name}` must be finite numbers in the shape {shape}")
    odds = results.odds
    if (
        game.seats > 1
        and max(abs(odds.sum(axis=2) - 1).max(), abs((odds[..., WIN] - odds[..., LOSS]).sum(axis=1)).max()) > 1e-9
    ):
        raise ValueError("a seat's `odds` must add up to 1, and its win must be another's loss")


def outcome_of(results: Results, game: int) -> tuple[bytes, ...]:
    return tuple(column[game].tobytes() for column in (results.odds, results.scores, results.margins))


def trial_pairings(game: Game, genes: Sequence[Gene], count: int) -> list[Pairing]:
    """Seat the defaults, the fixed players and random weights in turn."""
    rng = Random(0)
    players = [
        Player(Weights.of(genes, {}), name="the defaults"),
        *(Player(fixed=n, name=n) for n in game.fixed_players),
    ]
    for _ in range(max(2, count - len(players))):
        players.append(Player(Weights.of(genes, {g.name: _any_value(g, rng) for g in genes}), name="random weights"))
    seated = itertools.cycle(players)
    return [Pairing(tuple(itertools.islice(seated, game.seats)), rng.getrandbits(53)) for _ in range(count)]


def _any_value(gene: Gene, rng: Random) -> object:
    if isinstance(gene, Table):
        cells = np.random.default_rng(rng.getrandbits(64)).uniform(gene.low, gene.high, gene.size)
        cells = np.clip(np.rint(cells), math.ceil(gene.low), math.floor(gene.high)) if gene.kind == "integer" else cells
        is_frozen = np.isin(gene.representatives, gene.representatives[gene.cells(gene.frozen) != 0])
        return np.where(is_frozen, gene.cells(gene.default), cells[gene.representatives]).reshape(gene.shape)
    if gene.frozen:
        return gene.default
    if gene.kind == "choice":
        return rng.choice(gene.choices)
    return (
        rng.uniform(gene.low, gene.high)
        if gene.kind == "real"
        else rng.randint(math.ceil(gene.low), math.floor(gene.high))
    )
