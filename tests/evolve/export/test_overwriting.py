"""A command's output replaces only an earlier output of its kind."""

import io

import numpy as np
import pytest

from engine.weights import WeightsFile

np.savez(ARRAYS := io.BytesIO(), speed=1)
OWN_FILES = {
    "notes.txt": b"speed=1\nand ask about 2 more\n",
    "data.csv": b"size, 1\n",
    "package.json": b'{\n "game": "mine"\n}',
    "arrays.npz": ARRAYS.getvalue(),
    "eval.h": b"int speed = 1;",
}


def refuses_then_replaces(evolve, path, own, *commands):
    path.write_bytes(own)
    assert "is not an earlier output" in evolve(*commands[0], "--output", path, status=2).err
    assert path.read_bytes() == own
    path.unlink()
    for command in commands:
        evolve(*command, "--output", path)


@pytest.mark.parametrize("name", OWN_FILES)
def test_an_export(evolve, tmp_path, name):
    for number, value in enumerate((-1.5, 20)):
        WeightsFile("script", {"speed": value}).write(tmp_path / f"{number}.json")
    refuses_then_replaces(evolve, tmp_path / name, OWN_FILES[name], ("export", "0.json"), ("export", "1.json"))


def test_a_bot(evolve, tmp_path):
    command = ("export", "champion", "--job", "tictactoe")
    refuses_then_replaces(evolve, tmp_path / "tool.py", b"#!/usr/bin/env python3\nprint(1)\n", command, command)


@pytest.mark.parametrize(("command", "name"), [("report", "index.html"), ("plot", "p.svg"), ("plot", "p.png")])
def test_a_page_or_a_plot(evolve, small_job, tmp_path, command, name):
    evolve("run", small_job(), "--set", "generations=1", "--out", "r")
    words = (command, "r", *["--panels", 1] * (command == "plot"))
    refuses_then_replaces(evolve, tmp_path / name, b"<title>Yenilmez</title>", words, words)


def test_an_earlier_output_keeps_its_link_and_its_mode(evolve, tmp_path):
    for speed in (1, 2):
        WeightsFile("script", {"speed": speed}).write(tmp_path / f"{speed}.json")
    evolve("export", "1.json", "--output", header := tmp_path / "real.h")
    header.chmod(0o600)
    (tmp_path / "link.h").symlink_to(header)
    evolve("export", "2.json", "--output", "link.h")
    assert ("speed = 2" in header.read_text(), header.stat().st_mode & 0o777) == (True, 0o600)
