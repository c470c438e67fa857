"""Telling whether two players are the same, so that their stored games can be used again."""

import hashlib
import shutil
from collections.abc import Mapping

import numpy as np

from engine.game import Player
from evolve.games.digests import digest_of, named_files


def identity(player: Player, added: Mapping[int, float] | None = None) -> str:
    """Return a digest that changes when the player does. A program is its command and the files that it names.

    `added` has the defaults of a game's younger genes, by their places. At those, they leave the digest as it was.
    """
    digest = hashlib.sha256(repr((player.fixed, sorted(player.options.items()))).encode())
    if player.weights is not None:
        vector, added = player.weights.vector, added or {}
        digest.update((np.delete(vector, list(added)) if added else vector).tobytes())
        for place, default in added.items():
            if vector[place] != default:
                digest.update(f"{player.weights.names[place]}={vector[place]}".encode())
    if player.program:
        digest.update(repr((player.program.protocol, player.program.command)).encode())
        program, *arguments = player.program.command
        files = named_files([shutil.which(program) or program, *arguments], player.program.folder)
        digest.update(digest_of(files).encode())
    return digest.hexdigest()[:16]
