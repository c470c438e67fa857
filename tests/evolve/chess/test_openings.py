import gzip
import json
import tracemalloc
import zipfile
from pathlib import Path

import chess
import chess.pgn
import pytest

from engine.errors import InputError
from evolve.chess.openings import Book, opening

BOOKS = {
    "a.epd": '# Mine\nrnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - bm e5; id "é";\n'
    "rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq - 0 1\n",
    "a.PGN": '[White "Réti"]\n[Result "*"]\n\n1. e4 {best\n[by test]} *\n\n[Event "?"]\n\n1. d4 (1. c4) *\n',
    "a.csv": "Mine\nid,fen\n1,4k3/8/8/8/4P3/8/8/4K3 b - - 0 1\nid,fen\n2,4k3/8/8/8/3P4/8/8/4K3 b - - 0 1\n",
    "bare.pgn": "1. e4! $1 * 1.d4 1/2-1/2\n",
    "fens.pgn": '[FEN "4k3/8/8/8/4P3/8/8/4K3 b - - 0 1"]\n[FEN "4k3/8/8/8/3P4/8/8/4K3 b - - 0 1;"]\n',
}
LONG_GAME = (
    "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O 9. h3 Nb8 10. d4 Nbd7 "
    "11. c4 c6 12. cxb5 axb5 13. Nc3 Bb7 14. Bg5 b4 15. Nb1 h6 16. Bh4 c5 17. dxe5 Nxe4 18. Bxe7 Qxe7 19. exd6 Qf6 "
    "20. Nbd2 Nxd6 21. Nc4 Nxc4"
)
SHUFFLE = "1. e4 e5 2. Nf3 Nf6 3. Ng1 Ng8 4. Nf3 Nf6 5. Ng1 Ng8 6. Nf3 Nf6"


@pytest.fixture
def book(tmp_path):
    def write(text, name="book.pgn", plies=None):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        opened = Book(tmp_path / name, plies)
        return [opened[place] for place in range(len(opened))]

    return write


def lines(boards):
    return [" ".join(move.uci() for move in board.move_stack) for board in boards]


@pytest.mark.parametrize("name", BOOKS)
@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", " \n\n"), ("latin-1", "\n"), ("utf-8", "\r")]
)
def test_books_as_people_save_them(book, name, packed, encoding, newline):
    data = BOOKS[name].replace("\n", newline).rstrip().encode(encoding)
    boards = book(gzip.compress(data), f"{name}.gz") if packed else book(data, name)
    assert [board.fen().split("/")[4] for board in boards] == ["4P3", "3P4"]


@pytest.mark.parametrize(
    "text",
    [
        "1. e4 e5\n\n1. d4 d5\n\n1. c4 c5\n",
        "1.e4 e5\n1.d4 d5\n1.c4 c5",
        "1. e4 {a} 1... e5 1. d4 1. ... d5 ; 1. a3\n%1. h3\n1. c4\n\nc5",
        "1. e4 (1. a3 -- 2. Sf3 (2. Z0 *)) e5 += 1-0 1. d4 d5?! ½-½ \ufeff1. c4 1… c5 $14 ± *\x1a",
        '[Event "a ] \\" [b"]\n1. e2-e4 e7e5\n[Event "1. a3 {"]\n1 d4 d5\n[Event "?"]\n*\n[Event "?"]\nc4\nc5',
        "1. e4 {sad :-{ face} e5 1\u20130\n1. d4 {a {b\n{c} d5 *\n1. c4 {after c4 {} c5",
        "e4 e5 *\nd4 d5 *\nc4 c5 *",
    ],
)
def test_each_line_of_a_pgn_book_is_an_opening_of_its_own(book, text):
    assert lines(book(text)) == ["e2e4 e7e5", "d2d4 d7d5", "c2c4 c7c5"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.pgn", '1. e4 * {oops\n\n[Event "?"]\n\n1. d4 {fine} d5 *', "line 1: a comment that begins here"),
        ("a.pgn", "1. a3 *\n1. e4 {oops\n\n1. d4 {fine} d5 *", "line 2: a comment that begins here"),
        ("a.pgn", "1. e4 {oops * 1. d4 {fine} d5 *", "line 1: a comment that begins here"),
        ("a.pgn", "1. e4 *\n{oops\n\n1. d4 d5 *", "line 2: a comment that begins here"),
        ("a.pgn", "1. e4\n(1. c4 *\n\n1. d4 *", "line 2: a variation that begins here"),
        ("a.pgn", "1. e4 e5 } *", "this } opens no tag"),
        ("a.pgn", '[FEN "8/8\n1. e4 *', "this [ opens no tag"),
        ("a.pgn", "1. f3 *\n\n1. e4 e5 2. Sf3 *", "line 3: 'Sf3' is not a move"),
        ("a.pgn", "1. e4 -- 2. d4 *", "null move"),
        ("a.pgn", "1. e4 e5 2. Nf3 Nc6 3. a3 a6\n2. d4 d5", "as if two games had run together"),
        ("a.pgn", "e4 e5\nd4 d5\n", "end each game with *"),
        ("a.pgn", '[Variant "Atomic"]\n1. e4 *', "Atomic is not chess"),
        ("a.epd", "1. e4 e5 *", "doesn't end in .pgn"),
        ("a.epd", "\n\n7k/5Q2/6K1/8/8/8/8/8 b - -", "line 3: '7k/5Q2/6K1/8/8/8/8/8 b - - 0 1' can't be played on"),
        ("a.epd", "8/8/8/3k4/8/8/1Q6/K7 w - - 100 80", "can't be played on"),
        ("a.epd", "8/8/8/3k4/8/8/1Q6/K7 w - - hmvc many;", "half-move clock"),
        ("a.epd", "# Nothing.", "holds no opening"),
        ("a.epd", gzip.compress(b"8/8", mtime=0), "gzipped with a name that ends in .gz"),
        ("a.epd.gz", gzip.compress(b"8/8" * 99, mtime=0)[:20], "that it is whole"),
    ],
)
def test_a_book_that_would_be_misread_is_refused(book, name, text, message):
    with pytest.raises(InputError) as refusal:
        book(text, name)
    assert message in str(refusal.value)


def test_a_zipped_book_is_named_as_such(tmp_path):
    with zipfile.ZipFile(tmp_path / "book.epd.zip", "w") as archive:
        archive.writestr("book.epd", BOOKS["a.epd"])
    with pytest.raises(InputError, match="zip archive"):
        Book(tmp_path / "book.epd.zip")


def test_whole_games_are_cut_to_openings_that_can_be_played_on(book):
    games = f"{LONG_GAME} *\n{LONG_GAME.partition(' 11.')[0]} 1-0\n{SHUFFLE} *\n1. f3 e5 2. g4 Qh4# 0-1\n"
    assert [len(board.move_stack) for board in book(games)] == [16, 16, 6, 2]
    assert [len(board.move_stack) for board in book(games, plies=3)] == [3] * 4
    assert len(book(LONG_GAME.partition(" 16.")[0])[0].move_stack) == 30
    assert len(book(LONG_GAME, plies=100)[0].move_stack) == 42


@pytest.mark.parametrize("counters", ["96 80", "hmvc 96; fmvn 80;", 'id "x; hmvc 3;"; fmvn 80; hmvc 96', "96 80 [0.5]"])
def test_a_position_keeps_its_move_counters(book, counters):
    assert book(f"8/8/8/3k4/8/8/1Q6/K7 w - - {counters}", "a.epd")[0].fen() == "8/8/8/3k4/8/8/1Q6/K7 w - - 96 80"


def test_chess960_is_told_from_its_castling_rights_or_its_tag(book):
    shuffled, usual = "rkrnnqbb/pppppppp/8/8/8/8/PPPPPPPP/RKRNNQBB w", chess.STARTING_BOARD_FEN + " w"
    boards = book(f"{shuffled} CAca - 0 1\n{shuffled} KQkq -\n{usual} HAha -", "a.epd")
    assert [(board.chess960, board.shredder_fen().split()[2]) for board in boards] == [
        *[(True, "CAca")] * 2,
        (False, "HAha"),
    ]
    assert lines(book('[Variant "fischerandom"]\n1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. O-O *'))[0].endswith("e1h1")


def test_a_large_book_costs_a_few_bytes_an_opening(tmp_path):
    (tmp_path / "large.epd").write_text(BOOKS["a.epd"] * 10_000, encoding="utf-8")
    tracemalloc.start()
    try:
        large = Book(tmp_path / "large.epd")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(large) == 20_000
    assert peak < 20 * len(large)


def test_without_a_book_a_seed_gives_the_opening_that_it_always_gave():
    assert lines([opening(None, 4, 12345)]) == ["f2f4 a7a5 d2d4 e7e5"]


def test_a_match_plays_each_opening_once_before_any_repeats(evolve, job):
    path = job("uci", options={"book": "book.epd", "draw_after": 0, "max_moves": 1})
    fens = [f"{chess.STARTING_FEN[:-1]}{move}" for move in range(2, 9)]
    (path.parent / "book.epd").write_text("\n".join(fens))
    printed = evolve("match", "zero", "defaults", "--job", path, "--pairs", 7, "--out", "m")
    played = [chess.pgn.read_headers(record.open())["FEN"] for record in Path("m/games").iterdir()]
    assert (sorted(played), printed.err) == (sorted(fens * 2), "")
    twice = evolve("match", "zero", "defaults", "--job", path, "--pairs", 14, "--json")
    assert "14 pairs share only 7 openings" in twice.err
    assert json.loads(twice.out)["elo_high"] == json.loads(Path("m/result.json").read_text())["elo_high"]
    test = evolve("match", "zero", "defaults", "--job", path, "--sprt", "0,5").out
    assert "14 games" in test
    assert "the openings are used up" in test


def test_a_book_that_is_set_for_a_finished_run_has_no_random_moves_after_it(evolve, job, tmp_path):
    evolve("run", job("uci", options={"opening_moves": None, "max_moves": 1}, generations=1), "--out", "run", status=1)
    (tmp_path / "run/champion.json").write_text('{"format": 1, "game": "uci", "weights": {}}')
    (tmp_path / "typed here.pgn").write_text("1. f3 *")
    arguments = ["match", "run", "defaults", "--pairs", 1, "--json", "--set", "options.book=typed here.pgn"]
    options = json.loads(evolve(*arguments, "--set", "options.movetime=5000").out)["options"]
    assert (options["opening_moves"], options["max_moves"], options["move_seconds"]) == (0, 1, 600)


def test_an_unreadable_book_is_reported_before_any_game(evolve, job):
    path = job("uci", options={"book": "book.pgn"})
    (path.parent / "book.pgn").write_text("1. f3 *\n\n1. e4 e5 2. Sf3 *")
    assert "book.pgn, line 3: 'Sf3' is not a move" in evolve("check", path, status=2).err
    (path.parent / "a.epd").write_text("rkrnnqbb/pppppppp/8/8/8/8/PPPPPPPP/RKRNNQBB w CAca - 0 1")
    assert "no option UCI_Chess960" in evolve("check", path, "--set=options.book=a.epd", status=2).err
