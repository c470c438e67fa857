"""Any OpenSpiel game for two players with perfect information and no chance. It needs `pip install '.[openspiel]'`."""

from itertools import compress, product
from random import Random
from typing import Any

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
        super().__init__(setup)
        self.spiel = load(str(self.options["name"]))
        self.name = f"open-spiel-{self.spiel.get_type().short_name}"
        shape = self.spiel.observation_tensor_shape()
        self.genes = [Table("cells", (2, *shape), -100, 100, meaning="a cell of the observation tensor, for each seat")]
        self.keys = [list(product(["cells"], [seat], *map(range, shape))) for seat in (0, 1)]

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
        tensor = state.observation_tensor(seat)
        return dict(zip(compress(self.keys[seat], tensor), filter(None, tensor), strict=True))

    def move_name(self, move: Move) -> str:
        return move[1]

    def fixed_move(self, state: Any, name: str, rng: Random) -> Move:
        """OpenSpiel's own MCTS bot, with the settings of its example: one random rollout a leaf, and its solver on."""
        rollouts = pyspiel.RandomRolloutEvaluator(1, rng.getrandbits(31))
        settings = {"uct_c": 2, "max_simulations": self.options["simulations"], "max_memory_mb": 1000, "solve": True}
        action = pyspiel.MCTSBot(self.spiel, rollouts, seed=rng.getrandbits(31), verbose=False, **settings).step(state)
        return action, state.action_to_string(action)
