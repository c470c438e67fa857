"""Probing an evaluator whose true features are known."""

from functools import cache
from random import Random

import chess
import numpy as np
import pytest
from scipy import sparse

from engine.errors import SettingError
from engine.external.processes import ProgramFault
from engine.genes import Gene, Table, Weights
from evolve.chess.learning.findings import Findings
from evolve.chess.learning.likeness import prior
from evolve.chess.learning.questions import question_for, scattered_position
from evolve.chess.learning.survey import Survey
from evolve.chess.learning.terms import stacked
from evolve.chess.referee import Ending, PlayedGame

MEN = [100, 300, 300, 500, 900, 0]
SHAPES = {"pawn": (48,), "queen_by_rank": (8,), "bishop_quarter": (16,), "knight_by_king": (2, 64), "rook": (64,)}
GENES = [
    Table("material", (13,), -2000, 2000, [0, *MEN, *(-value for value in MEN)], "integer"),
    *(Table(name, shape, -99, 99, 0, "integer") for name, shape in SHAPES.items() if name != "rook"),
    Table("rook", (64,), -99, 99, [0, 1, 2, 3, 3, 2, 1, 0] * 8, "integer"),
    *(Gene(name, -99, 99, 10, "integer") for name in ("mobility", "squared", "margin", "unused")),
]
OWN = Weights.of(GENES, {})
AT = OWN.layout.starts


def true_features(board):
    row = np.zeros(len(OWN.vector))
    for square, man in board.piece_map().items():
        sign, seen = (1, square) if man.color else (-1, square ^ 56)
        rank, file = divmod(seen, 8)
        row[AT["material"] + man.piece_type + 6 * (not man.color)] += 1
        places = {
            chess.PAWN: AT["pawn"] + seen - 8,
            chess.KNIGHT: AT["knight_by_king"] + 64 * (board.king(man.color) % 8 > 3) + seen,
            chess.BISHOP: AT["bishop_quarter"] + 4 * min(rank, 7 - rank) + min(file, 7 - file),
            chess.ROOK: AT["rook"] + seen,
            chess.QUEEN: AT["queen_by_rank"] + rank,
        }
        if man.piece_type in places:
            row[places[man.piece_type]] += sign
        row[AT["mobility"]] += sign * (man.piece_type == chess.ROOK) * board.attacks_mask(square).bit_count()
    return row


@cache
def features_asked(question):
    board = chess.Board(question.position.removeprefix("fen "))
    board.push_uci(question.move)
    return true_features(board)


def ask(vector, questions):
    features = np.array([features_asked(question) for question in questions])
    return features @ vector + np.rint(vector[AT["squared"]] ** 2 * features[:, AT["material"] + 1] / 20)


def play(vector, seed):
    return PlayedGame(chess.Board(), Ending(0, ""), [], seed + int(vector[AT["margin"]]))


def survey_of(names):
    learns = OWN.layout.by_place([gene.name in names for gene in GENES])
    return Survey(GENES, OWN, np.where(learns, np.arange(len(learns)), -1), 1, ask)


def test_every_linear_term_is_found_whatever_its_layout():
    survey = survey_of(OWN.names)
    findings = Findings.read(survey.findings(play, games_repeat=True).as_bytes())
    assert (set(OWN.names) - set(findings.genes), survey.idle) == ({"squared", "margin"}, ["unused"])

    rng = Random(1)
    boards = [scattered_position(rng) for _ in range(100)]
    numbers, probed, rests = findings.probe(boards, ask)
    boards = [boards[number] for number in numbers]
    found, true = findings.features(stacked(boards), probed).toarray(), np.array(list(map(true_features, boards)))
    assert len(boards) > 80
    evaluations = ask(findings.probes.centre, [question_for(board, 1) for board in boards])
    assert np.std(found @ findings.probes.centre + rests - evaluations) < 2
    change = np.random.default_rng(0).normal(size=len(OWN.vector))
    for name in ("material", *SHAPES, "mobility"):
        part = np.where(OWN.layout.by_place([other == name for other in OWN.names]), change, 0)
        wanted = true @ (findings.folds @ part)
        assert np.std(found @ part - wanted) < 0.25 * np.std(wanted), name

    learnt = Weights(OWN.layout, prior(findings.folded_terms, findings.folds, findings.sizes, OWN) @ change)
    material, rook, knight = learnt["material"], learnt["rook"].reshape(8, 8), learnt["knight_by_king"]
    assert material[1:6].all()
    assert list(material[1:6]) == list(-material[7:12])
    assert (rook == rook[:, ::-1]).all()
    assert (knight[0] != knight[1]).all()
    assert (learnt["pawn"][:4] != learnt["pawn"][7:3:-1]).all()  # A blank table is not held to its symmetry.


def test_a_few_weights_are_told_exactly():
    findings = survey_of(["queen_by_rank", "mobility"]).findings(play, games_repeat=True)
    board = chess.Board("4k3/7p/8/1q6/8/8/7P/R3K3 b - -")
    _, probed, _ = findings.probe([board], ask)
    wanted = true_features(board) * OWN.layout.by_place([name in findings.genes for name in OWN.names])
    assert np.allclose(findings.features(stacked([board]), probed).toarray()[0], wanted, atol=0.05)


def test_a_table_and_its_multiplier_both_learn():
    genes = [Table("rook", (8,), -99, 99, [0, 1, 2, 3, 3, 2, 1, 0], "integer"), Gene("times", 1, 22, 2, "integer")]

    def by_file(question):
        return features_asked(question)[AT["rook"] :][:64].reshape(8, 8).sum(axis=0)

    def product(vector, questions):
        return np.array(list(map(by_file, questions))) @ vector[:8] * vector[8]

    survey = Survey(genes, Weights.of(genes, {}), np.arange(9), 1, product)
    findings = survey.findings(lambda _, seed: play(OWN.vector, seed), games_repeat=True)
    board = chess.Board("4k3/7p/8/8/3R4/8/7P/4K3 b - -")
    features = findings.features(stacked([board]), findings.probe([board], product)[1]).toarray()[0]
    assert list(findings.genes) == ["rook", "times"]
    assert np.allclose(features, [0, 0, 0, 2, 0, 0, 0, 0, 3], atol=0.1)


def few_terms(material, post, *more):
    """Survey material and a small bonus for each rook, whose sum goes through `post` with the other genes' values."""
    kind, rook = "integer" if isinstance(material[0], int) else "real", material[0] / 10
    genes = [Table("men", (6,), -max(material), 2 * max(material), material, kind)]
    genes += [Gene("mobility", 0, 4 * rook, rook, kind), *more]

    def scores(vector, questions):
        rows = np.array(list(map(features_asked, questions)))
        men = rows[:, 1:7] - rows[:, 7:13]
        return post(men @ vector[:6] + rows[:, AT["mobility"]] * vector[6], *vector[7:])

    survey = Survey(genes, Weights.of(genes, {}), np.arange(6 + len(genes) - 1), 1, scores)
    findings = survey.findings(lambda _, seed: play(OWN.vector, seed), games_repeat=False)
    board = chess.Board("4k3/7p/8/8/3R4/8/7P/4K3 b - -")
    return survey, findings.features(stacked([board]), findings.probe([board], scores)[1]).toarray()[0]


@pytest.mark.parametrize(
    ("material", "post", "unit"),
    [
        ([10 * value for value in MEN], lambda sums: sums // 10, 0.1),
        ([1.0, 3.0, 3.2, 5.0, 9.0, 200.0], lambda sums: np.rint(sums * 100), 100),
        (MEN, lambda sums: sums // 16 * 16, 1),
    ],
    ids=["millipawns", "pawns", "rounded"],
)
def test_an_engines_units_dont_matter(material, post, unit):
    _, features = few_terms(material, post)
    assert features / unit == pytest.approx([0, 0, 0, 1, 0, 0, 14], rel=0.1, abs=0.1)


def test_a_gene_whose_move_crashes_the_engine_stays_and_the_others_learn():
    def indexed(sums, rank):
        if rank > 7:
            raise ProgramFault("engine crashed")
        return sums

    survey, features = few_terms(MEN, indexed, Gene("rank", 1, 25, 5, "integer"))
    assert survey.faults == {"rank": "engine crashed"}
    assert features == pytest.approx([0, 0, 0, 1, 0, 0, 14, 0], abs=0.1)


def test_neighbours_on_a_ramp_change_alike_and_those_in_other_tables_dont():
    rising, jagged = [[-9, 9], [-3, 4], [0, 2], [2, 1], [5, -2], [0, 0]], [4, -2, 7, 1, 3, 0]
    genes = [Table("ramp", (6, 2), -99, 99, rising, "integer"), Table("list", (6,), -99, 99, jagged, "integer")]
    root = prior(sparse.csr_array((1536, 18)), sparse.eye_array(18, format="csr"), np.ones(18), Weights.of(genes, {}))
    covariance = (root @ root.T).toarray()
    alike = covariance / covariance[0, 0]
    assert alike[0, 2] == pytest.approx(alike[1, 3])
    assert alike[0, 2] > 0.5 > alike[0, 10] > 0 == alike[0, 1]
    assert np.allclose(alike[12:, 12:], np.eye(6))


def test_a_job_with_nothing_linear_is_refused():
    with pytest.raises(SettingError, match="nothing to learn from positions"):
        survey_of(["squared", "margin"]).findings(play, games_repeat=True)


@pytest.mark.parametrize("depth", [1, 2])
def test_a_questions_captures_lead_to_its_position(depth):
    rng = Random(depth)
    boards = [scattered_position(rng) for _ in range(30)]
    questions = [(board, question) for board in boards if (question := question_for(board, depth))]
    assert len(questions) > 20
    for board, question in questions:
        root, square = chess.Board(question.position.removeprefix("fen ")), chess.parse_square(question.move[2:])
        assert not root.was_into_check()
        for _ in range(depth):
            (capture,) = (move for move in root.legal_moves if move.to_square == square)
            root.push(capture)
        assert root.epd() == board.epd()
