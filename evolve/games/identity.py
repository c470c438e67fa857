"""Telling whether two players are the same, so that their stored games can be used again."""

import hashlib
import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from engine.game import Player
from engine.genes import Gene, Weights
from evolve.games.digests import digest_of, named_files
from evolve.games.scripts import with_imports


def identity(player: Player, added: Sequence[Gene] = ()) -> str:
    """Return a digest that changes when the player does. A program is its command and its files.

    `added` are a game's younger genes. At their defaults, they leave the digest as it was without them.
    """
    digest = hashlib.sha256(repr((player.fixed, sorted(player.options.items()))).encode())
    if player.weights is not None:
        digest.update(_values(player.weights, added))
    if player.program:
        digest.update(repr((player.program.protocol, player.program.command)).encode())
        digest.update(digest_of(program_files(player)).encode())
    return digest.hexdigest()[:16]


def program_files(player: Player) -> list[Path]:
    """Return the files that a player's command names, and those that they import."""
    if not player.program:
        return []
    program, *arguments = player.program.command
    return with_imports(named_files([shutil.which(program) or program, *arguments], player.program.folder))


def _values(weights: Weights, added: Sequence[Gene]) -> bytes:
    if weights.layout.tables:
        return weights.digest.encode()  # It is taken only once, which matters for large tables.
    older = np.delete(weights.vector, [weights.layout.starts[gene.name] for gene in added]) if added else weights.vector
    changed = [f"{gene.name}={float(weights[gene.name])}" for gene in added if weights[gene.name] != gene.default]
    return older.tobytes() + "".join(changed).encode()
