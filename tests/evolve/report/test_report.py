"""The report, in a real browser."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from evolve.report.html.watch import watch_report
from evolve.text.messages import showing_messages
from tests.support.programs import library, program
from tests.support.runs import SMALL_PLAYOFF, champion, wait_until

SMALL_GO = [
    "generations=3",
    "optimizer.population=8",
    "options.size=7",
    "genes.pattern_*.frozen=false",
    "start=champion",
]
SMALL_GO += ["yardsticks.pairs=2", "playoff={pairs: 2, verdict_pairs: 4}"]


@pytest.fixture(scope="module")
def browser():
    library("selenium", "test")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium", "chromium")
    for flag in ("headless", "no-sandbox", "disable-gpu", "disable-background-networking", "disable-dev-shm-usage"):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    service = webdriver.ChromeService(program("chromedriver", "chromium-driver"))
    with webdriver.Chrome(options, service) as driver:
        yield driver


def opened(browser, path):
    """Open a page, check that it is whole, wide and narrow, and return a way to find its parts."""
    browser.get(path.as_uri())
    for width in (360, 1300):
        metrics = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        assert browser.execute_script("return document.documentElement.scrollWidth") <= width
    assert browser.execute_script("return [...document.images].filter(image => image.naturalWidth).length") >= 4
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert browser.get_log("browser") == []
    return lambda selector: browser.find_elements("css selector", selector)


def test_a_go_report_shows_patterns_and_replays_a_game(evolve, tmp_path, browser):
    evolve("run", "go9-quick", *(f"--set={key}" for key in SMALL_GO), "--out", "run", "--jobs", 1)
    assert evolve("report", "run").out == "run/report.html\n"
    find, weights = opened(browser, tmp_path / "run/report.html"), champion(tmp_path / "run")["weights"]
    patterns = [value for name, value in weights.items() if name.startswith("pattern_")]
    best, worst = (gallery.find_element("css selector", "figcaption").text for gallery in find(".gallery"))
    assert (int(best), int(worst)) == (max(patterns), min(patterns))
    assert find("#board .X, #board .O") == []
    for _ in range(4):
        find("#forward")[0].click()
    assert (len(find("#board .X")), len(find("#board .O"))) == (2, 2)
    assert 40 <= len(find("#board .heat")) <= 45  # A few of the empty points may not be worth a move.
    assert find("#caption")[0].text == f"Move 5: Black plays {find('#best td')[0].text}."
    find("#heat")[0].click()
    assert find("#board .heat") == []
    find("#frame")[0].send_keys("\ue010")  # The End key.
    assert "wins by" in find("#caption")[0].text
    find("#filter")[0].send_keys("two chains in ATARI")
    (row,) = find("#weights tbody tr:not([hidden])")
    assert (row.text.split()[0], row.text.split()[-1]) == ("atari_double", str(weights["atari_double"]))


def test_users_text_stays_text_and_the_command_repeats_the_run(evolve, toy_job, tmp_path, browser):
    hostile = "</script><b id=injected>&amp; $x^$ 日本"
    genes = {name: {"low": 0, "high": 20, "meaning": hostile} for name in ("x", "y", "count", "dart", hostile)}
    job = toy_job(f"genes: {json.dumps(genes)}", f"name: {json.dumps(hostile)}")
    evolve("run", job, "--set", "game=toy_game.py:Blank", "--out", "run", "--jobs", 1)
    summary = evolve("report", "run", "--output", "page.html")
    find = opened(browser, tmp_path / summary.out.strip())
    assert find("#injected") == []
    assert find("#weights tbody")[0].text.count(hostile) == 6
    outcome = champion(tmp_path / "run")["provenance"]["stages"][0]
    assert f"{outcome['verdict'][0]['elo_low']:+.0f}" in find(".verdict")[0].text
    assert [row.find_element("css selector", "td").text for row in find("#genes tbody tr")] == [
        gene["gene"] for gene in outcome["genes"]
    ]
    assert len(find("#genes .unclear")) == sum(not gene["moved"] for gene in outcome["genes"]) > 0
    assert {cell.text for cell in find("#weights tbody td:nth-child(2)")} == {"10"}
    assert len(find("#playoff tbody tr")) == len(outcome["playoff"])
    evolve(*find("#repeat pre")[0].text.split()[1:], "--out", "again", "--jobs", 1)
    assert champion(tmp_path / "again") == champion(tmp_path / "run")


def test_an_unfinished_run_whose_game_is_gone_still_gets_a_page(evolve, toy_job, tmp_path):
    evolve("run", toy_job("generations: 2"), "--out", "run", "--jobs", 1)
    (tmp_path / "run/champion.json").unlink()
    (tmp_path / "run/job.yaml").write_text("game: gone.py:Darts")
    assert "lacks the genes' meanings" in evolve("report", "run").err
    assert "has not finished" in (tmp_path / "run/report.html").read_text(encoding="utf-8")
    assert "not a run folder" in evolve("report", ".", status=2).err


def test_a_watched_page_follows_the_run_to_its_verdict(evolve, toy_job, tmp_path, browser, monkeypatch):
    def shown():
        return browser.execute_script("return document.querySelector('.verdict')?.textContent ?? ''")

    def pause_before_the_end(trainer):
        wait_until(lambda: "is going on after 5 generations" in shown())
        wait_until(lambda: browser.execute_script("return document.getElementById('filter')?.value") == "up")

    evolve("run", toy_job("generations: 2", SMALL_PLAYOFF), "--out", "run")
    (tmp_path / "run/champion.json").unlink()
    monkeypatch.setattr("evolve.report.html.watch._REST", 0)
    monkeypatch.setattr("evolve.report.html.page._curve_images", lambda curves: [])  # They take most of the time.
    monkeypatch.setattr("evolve.run.trainer.Trainer._plot", pause_before_the_end)
    page, said = tmp_path / "pages/my #1.html", []
    with showing_messages(said.append, said.append), ThreadPoolExecutor() as threads:
        watcher = threads.submit(watch_report, tmp_path / "run", page)
        try:
            wait_until(lambda: said or watcher.done())
            browser.get(page.as_uri())
            assert "has stopped after 2 generations" in shown()
            browser.find_element("id", "filter").send_keys("up")
            evolve("resume", "run", "--set", "generations=5")
        finally:
            (tmp_path / "run/champion.json").touch()  # Whatever went wrong, the watcher must end.
        watcher.result()
    wait_until(lambda: "The champion is" in shown())
    assert (len(said), list(page.parent.iterdir())) == (1, [page])
    assert "watch.js" not in page.read_text(encoding="utf-8")
    browser.get_log("browser")


def test_a_turn_game_s_report_replays_a_game_as_text(evolve, tmp_path, browser):
    source = "from tests.support.turn_games import Noughts\nclass Mine(Noughts):\n"
    (tmp_path / "mine.py").write_text(source + "    show = lambda self, board: '</script><b>' + board\n")
    keys = "generations: 2\noptimizer: {population: 4}\nyardsticks: {pairs: 1}\nplayoff: {pairs: 1, verdict_pairs: 2}"
    (tmp_path / "job.yaml").write_text(f"game: mine.py:Mine\noptions: {{opening_moves: 1}}\n{keys}")
    evolve("run", "job.yaml", "--out", "run")
    evolve("report", "run")
    find = opened(browser, tmp_path / "run/report.html")
    assert find("#board")[0].text == "</script><b>........."
    find("#forward")[0].click()
    best = find("#explanation")[0].text.splitlines()[1][:6]
    assert find("#caption")[0].text == f"Move 2: the second player plays {best}."
    assert "squares[" in find("#explanation")[0].text
    find("#frame")[0].send_keys("\ue010")  # The End key.
    assert find("#caption")[0].text.endswith(("wins.", "a draw."))
