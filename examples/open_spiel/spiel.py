"""Any OpenSpiel game for two players with perfect information and no chance. It needs `pip install '.[openspiel]'`."""

from itertools import product
from random import Random
from typing import Any

import numpy as np
import pyspiel

from engine.game import SettingError, Setup, Table, TurnGame

Move = tuple[int, str]  # An action and its name, which OpenSpiel can tell only in the state where it is played.


def load(name: str) -> Any:
    if name.partition("(")[0] not in pyspiel.registered_names():
        raise SettingError(("name",), f"OpenSpiel has no game {name!r}. Give one such as connect_four.")
    try:
        game = pyspiel.load_game(name)
    except pyspiel.SpielError as error:
        raise SettingError(("name",), str(error)) from None
    kind = game.get_type()
    needs = {
        "two players": game.num_players() == 2,
        "moves in turn": kind.dynamics == pyspiel.GameType.Dynamics.SEQUENTIAL,
        "no chance": kind.chance_mode == pyspiel.GameType.ChanceMode.DETERMINISTIC,
        "perfect information": kind.information == pyspiel.GameType.Information.PERFECT_INFORMATION,
        "an observation tensor": kind.provides_observation_tensor,
    }
    if unmet := [need for need, is_met in needs.items() if not is_met]:
        raise SettingError(("name",), f"{name} won't do. Give a game with {' and '.join(unmet)}.")
    return game


class Spiel(TurnGame[Any, Move]):
    options = {"name": "connect_four", "simulations": 100}
    fixed_players = ("mcts",)

    def __init__(self, setup: Setup) -> None:
        self.spiel = load(str(setup.options.get("name", self.options["name"])))
        self.name = f"open-spiel-{self.spiel.get_type().short_name}"
        self.options = {**self.options, "opening_moves": min(max(self.spiel.max_game_length() // 20, 4), 10)}
        super().__init__(setup)
        shape = self.spiel.observation_tensor_shape()
        planes = shape[0] if len(shape) > 1 else 1
        self.genes = [
            Table("cells", (2, *shape), -100, 100, meaning="the change in a cell of the observation tensor, by seat"),
            Table("planes", (2, planes), -100, 100, meaning="the change in a plane's total, by seat"),
            Table("turn", 2, -100, 100, meaning="being to move, by seat"),
        ]
        self.keys = [list(product(["cells"], [seat], *map(range, shape))) for seat in (0, 1)]
        self.plane_keys = [[("planes", seat, plane) for plane in range(planes)] for seat in (0, 1)]
        self.first_tensors = [np.array(self.start().observation_tensor(seat)) for seat in (0, 1)]

    def start(self) -> Any:
        return self.spiel.new_initial_state()

    def to_move(self, state: Any) -> int:
        return int(state.current_player())

    def moves(self, state: Any) -> list[Move]:
        return [(action, state.action_to_string(action)) for action in state.legal_actions()]

    def after(self, state: Any, move: Move) -> Any:
        return state.child(move[0])

    def scores(self, state: Any) -> list[float] | None:
        return state.returns() if state.is_terminal() else None

    def features(self, state: Any, seat: int) -> dict[Any, float]:
        """The tensor less the start's is sparse, and learns sooner. So does a plane's total, such as a piece count."""
        changes = np.array(state.observation_tensor(seat)) - self.first_tensors[seat]
        cells, keys, plane_keys = changes.nonzero()[0], self.keys[seat], self.plane_keys[seat]
        amounts = dict(zip(map(keys.__getitem__, cells.tolist()), changes[cells].tolist(), strict=True))
        amounts.update(zip(plane_keys, changes.reshape(len(plane_keys), -1).sum(axis=1).tolist(), strict=True))
        amounts["turn", seat] = 1 if state.current_player() == seat else -1
        return amounts

    def move_name(self, move: Move) -> str:
        return move[1]

    def fixed_move(self, state: Any, name: str, rng: Random) -> Move:
        """OpenSpiel's own MCTS bot, with the settings of its example: one random rollout a leaf, and its solver on."""
        rollouts = pyspiel.RandomRolloutEvaluator(1, rng.getrandbits(31))
        settings = {"uct_c": 2, "max_simulations": self.options["simulations"], "max_memory_mb": 1000, "solve": True}
        action = pyspiel.MCTSBot(self.spiel, rollouts, seed=rng.getrandbits(31), verbose=False, **settings).step(state)
        return action, state.action_to_string(action)
