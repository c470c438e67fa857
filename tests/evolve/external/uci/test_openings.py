import pytest

BOOKS = {
    "a.epd": '# Mine\nrnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - bm e5; id "é";\n'
    "rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq - 0 1\n",
    "a.PGN": '[White "Réti"]\n[Result "*"]\n\n1. e4 {best\n[by test]} *\n\n[Event "?"]\n\n1. d4 (1. c4) *\n',
    "bare.pgn": "1. e4! $1 * 1.d4 1/2-1/2\n",
    "fens.pgn": '[FEN "4k3/8/8/8/4P3/8/8/4K3 b - - 0 1"]\n[FEN "4k3/8/8/8/3P4/8/8/4K3 b - - 0 1"]\n',
}


@pytest.mark.parametrize("name", BOOKS)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", " \n\n"), ("latin-1", "\n")])
def test_books_as_people_save_them(job, tmp_path, name, encoding, newline):
    job("uci")
    from evolve.external.uci.openings import Book, opening

    (tmp_path / name).write_bytes(BOOKS[name].replace("\n", newline).rstrip().encode(encoding))
    assert {opening(Book(tmp_path / name), 0, seed).fen().split("/")[4] for seed in range(0, 64, 16)} == {"4P3", "3P4"}


def test_a_small_or_unreadable_book_is_reported(evolve, job):
    path = job("uci", options={"book": "book.pgn"})
    (path.parent / "book.pgn").write_text("1. f3 *")
    assert "share only 1 opening," in evolve("match", "zero", "defaults", "--job", path, "--pairs", 2, "--jobs", 1).err
    (path.parent / "other.pgn").write_text("1. f3 *\n\n1. e4 e5 2. Sf3 *")
    assert (
        "other.pgn, line 3: 'Sf3' is not a move" in evolve("check", path, "--set=options.book=other.pgn", status=2).err
    )
