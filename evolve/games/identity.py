"""Telling whether two players are the same, so that their stored games can be used again."""

import hashlib
import shutil
from pathlib import Path

from engine.game import Player
from evolve.games.digests import digest_of, named_files
from evolve.games.named_data import NamedData, named_data, option_words
from evolve.games.scripts import with_imports


def identity(player: Player) -> str:
    """Return a digest that changes when the player does. A program is its command and its files."""
    digest = hashlib.sha256(repr((player.fixed, sorted(player.options.items()))).encode())
    if (weights := player.weights) is not None:  # The digest of large tables is taken only once.
        digest.update(weights.digest.encode() if weights.layout.tables else weights.vector.tobytes())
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


def program_data(player: Player) -> NamedData:
    """Return what else a player's program may read as it plays."""
    if not player.program:
        return NamedData({}, {})
    words = [*player.program.command, *option_words(player.options)]
    return named_data(program_files(player), words, player.program.folder)
