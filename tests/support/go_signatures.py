"""One number each for the static player's moves, the search's, and those of a search with a critic.

Any change of play changes them.
"""

import zlib

from engine.go.player.player import GoPlayer
from engine.go.rules.board import PASS
from engine.go.rules.moves import is_legal
from engine.go.search.searcher import SearchRequest
from engine.go.static.games import Seat
from tests.support.go import (
    RANDOM,
    ZERO,
    finished_game,
    moves_of,
    noisy_weights,
    random_positions,
    rows,
    wild_weights,
    with_noisy_critic,
)

# A ladder that works and one that doesn't, a nakade, a seki, a weakness to mend, dead stones and a finished game.
FIGHTS_AND_ENDINGS = [
    "......... ......... ......... ......... ...X..... ..XOO.... .XOOX.... ..XX..... .........",
    "......... ......... ......O.. ......... ...X..... ..XOO.... .XOOX.... ..XX..... .........",
    "...OX.. OOOOX.. XXXXX.. XXXXXXX OOOOOOO .O.O.O. OOOOOOO",
    ".XXX.OX OOOOOOX XXXXXXX X.X.XXX XXXXXXX XXXXXXX XXXXXXX",
    ".....XO.. ....XXO.. ....XO... ..X.XO... ...XO.... ..XOO..O. ..XXOO... ..X.XOO.. ...XXXO..",
    ".X.X... XXXX.O. XXXX... XXXXXXX OOOOOOO .O.O.O. OOOOOOO",
    "...XO.. ...XO.. XXXXOOO ...XO.. XXXXOOO ...XO.. ...XO..",
]


def static_signature():
    seats = [Seat(weights=noisy_weights(1)), Seat(weights=noisy_weights(2)), RANDOM]
    games = [
        finished_game(size, seats[seed % 3], seats[(seed + 1) % 3], seed, ko_rule=seed % 2 == 0)
        for size in (5, 9, 13, 19)
        for seed in range(12)
    ]
    return zlib.crc32(repr([moves_of(game) for game in games]).encode())


def search_signature(players=lambda seed: (ZERO, wild_weights(seed))):
    found = []
    for seed, size in enumerate((5, 7, 9, 13, 19)):
        boards = [board for _, board in random_positions(size, seed, every=size * size // 2)]
        boards += [rows(text, side) for text in FIGHTS_AND_ENDINGS if len(text.split()) == size for side in "XO"]
        for weights in players(seed):
            player = GoPlayer(weights, size)
            for number, board in enumerate(boards):
                board.has_ko_rule = number % 3 > 0
                point = player.move(SearchRequest(board, 0.5), 100)
                assert point == PASS or is_legal(board, point)
                found.append((point, player.result.candidates))
    return zlib.crc32(repr(found).encode())


def critic_signature():
    return search_signature(lambda seed: [with_noisy_critic(wild_weights(seed), seed)])
