"""A person at the terminal, with slips of the finger."""

import re

import pytest

from engine import cli
from tests.support.naive_mastermind import naive_reply


@pytest.mark.parametrize("side", "xo")
def test_tictactoe(engine, side):
    printed = engine("centre\n9\n\n" + "0\n1\n2\n3\n4\n5\n6\n7\n8\n" * 3, "play", "tictactoe", "--side", side).out
    assert "'centre' is not one of the free squares" in printed
    assert printed.endswith(("I win.\n", "A draw.\n"))


def test_go(engine):
    printed = engine("I3\nc3\nC 3\n" + "pass\n" * 40, "play", "Go", "--size", 5, "--playouts", 200).out
    assert "'I3' is not a point from A1 to E5" in printed
    assert "C3 is taken" in printed
    assert printed.endswith("I win by 32.5.\n")
    assert engine("quit\n", "play", "go", "--side", "white", "--playouts", 0).out.endswith("Game abandoned.\n")


def test_breaking_a_code(engine):
    printed = engine("12\n1239\n1122\n3456\n", "play", "mastermind", "--rows", 2, "--seed", 4).out
    secret = re.search(r"Out of rows. The code was (\d+)", printed)[1]
    assert printed.count("Try again") == 2
    assert "{} black, {} white".format(*naive_reply("3456", secret)) in printed
    assert engine(secret, "play", "mastermind", "--seed", 4).out.endswith("You broke it in 1.\n")


def test_making_a_code(monkeypatch, capsys):
    slips = iter(["lots", "3 1", "0 0", "undo"])

    def answer(question):
        return next(slips, "{} red {} white".format(*naive_reply(re.search(r": (\w+)\.", question)[1], "YGKY")))

    monkeypatch.setattr("builtins.input", answer)
    assert cli.main(["play", "mastermind", "--side", "maker", "--colours", "BGKYOP"]) == 0
    printed = capsys.readouterr().out
    assert printed.count("Try again") == 2
    assert re.search(r"I broke it in [2-6]\.\n$", printed)
