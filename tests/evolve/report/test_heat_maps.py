import base64
import io

import numpy as np
from matplotlib.image import imread

from evolve.report.html.heat_maps import MAX_TABLES, heat_maps
from tests.support.programs import SUPPORT
from tests.support.runs import SMALL_PLAYOFF


def test_a_small_table_shows_its_numbers_in_red_and_blue():
    start = np.arange(12.0).reshape(2, 2, 3)
    champion = start.copy()
    champion[1, 0, 2] = -40
    (shown,) = heat_maps({"pst": start}, {"pst": champion}, ())
    assert [plane.label for plane in shown.planes] == ["[0]", "[1]"]
    views = shown.planes[1].views
    assert [[cell.text for cell in view[0]] for view in views] == [
        ["6", "7", "8"],
        ["6", "7", "-40"],
        ["0", "0", "-48"],
    ]
    (red, _, blue), (low_red, _, low_blue) = (bytes.fromhex(view[0][2].colour) for view in views[:2])
    assert (red > blue, low_red > low_blue) == (True, False)
    assert "1 of 12 cells changed" in shown.summary
    assert "[1, 0, 2] from 8 to -40" in shown.summary


def test_a_cell_near_zero_does_not_widen_its_table():
    (shown,) = heat_maps({"list": np.zeros(3)}, {"list": np.array([0.7114, -0.01063, 5.04e-05])}, ())
    assert [cell.text for cell in shown.planes[0].views[1][0]] == ["0.711", "-0.011", "0"]


def test_a_large_table_is_summarised_by_blocks():
    start, champion = np.zeros((2, 4, 256_000))
    champion[2, 128_000:129_000] = np.resize([-3, 3], 1000)
    (shown,) = heat_maps({"patterns": start}, {"patterns": champion}, ())
    change = imread(io.BytesIO(base64.b64decode(shown.images[2])))
    assert np.argwhere(change[..., 2] < 0.5).tolist() == [[2, 128]]
    assert shown.limits == ["3"] * 3
    assert "about 1,000 cells" in shown.layout


def test_many_tables_of_noise_stay_small():
    rng = np.random.default_rng(0)
    start, champion = ({f"table{n}": rng.normal(size=(64, 64)) for n in range(MAX_TABLES + 1)} for _ in range(2))
    maps = heat_maps(start, champion, ())
    assert len(maps) == MAX_TABLES
    assert sum(len(image) for shown in maps for image in shown.images) < 2_500_000  # Half of a page's limit.


def test_a_report_of_learning_has_its_losses_and_tables_even_without_its_game(evolve, tmp_path):
    lines = [f"game: {SUPPORT / 'learning_game.py'}:Nim", "options: {loss: choice, padding: 20000}", "generations: 3"]
    lines += ["learning: {from: self_play, held_out: 0.3}", "tournament: {rounds: 10}", "yardsticks: {pairs: 2}"]
    (tmp_path / "nim.yaml").write_text("\n".join([*lines, SMALL_PLAYOFF]))
    evolve("run", "nim.yaml", "--out", "run")
    (tmp_path / "run/job.yaml").write_text("game: gone.py:Nim")
    evolve("report", "run")
    page = (tmp_path / "run/report.html").read_text(encoding="utf-8")
    for part in ("Learning: choice loss", "Learning: top-move accuracy", "<code>leaves</code>", "padding: change"):
        assert part in page
