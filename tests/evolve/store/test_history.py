"""A run's history, whatever becomes of its CSV files."""

import csv
import shutil
import tracemalloc
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from evolve.report.curves import read_curves
from evolve.store.csv_output import CsvOutput
from evolve.store.folder import locked
from evolve.store.history import Entry, History, HistoryRow, MetricRow
from evolve.text.messages import showing_messages
from tests.support.runs import SMALL_PLAYOFF, everything_but_times

OLD = Path(__file__).parents[2] / "samples/format-1"
TABLES = ("history.csv", "yardsticks.csv", "genes.csv")
HARMLESS = {
    "a column added": lambda table: [["note", *table[0]], *(["", *row] for row in table[1:])],
    "columns moved": lambda table: [row[::-1] for row in table],
    "a title": lambda table: [["My run"], [], *table],
    "capitals": lambda table: [[name.title() for name in table[0]], *table[1:]],
    "spaces": lambda table: [[f" {cell}" for cell in row] for row in table],
    "rows sorted": lambda table: [table[0], *table[:0:-1]],
    "semicolons": lambda table: [[cell.replace(".", ",") for cell in row] for row in table],
}
HARMFUL = {
    "a column deleted": lambda table: [row[:4] + row[5:] for row in table],
    "rows cut": lambda table: [table[0], *(row for row in table[1:] if row[1] != "0")],
    "a total row": lambda table: [*table, ["Total", "", *table[-1][2:]]],
}


def through_a_spreadsheet(folder, change):
    for name in TABLES:
        table = list(csv.reader((folder / name).read_text().splitlines()))
        with (folder / name).open("w", encoding="utf-8-sig", newline="") as stream:
            csv.writer(stream, delimiter=";" if change == "semicolons" else ",").writerows(
                (HARMLESS | HARMFUL)[change](table)
            )


def curves(folder, warnings=None):
    with showing_messages(pytest.fail, pytest.fail if warnings is None else warnings.append):
        return asdict(read_curves(folder, ""))


def test_nothing_done_to_the_csv_files_changes_a_run_or_a_plot(evolve, toy_job, tmp_path):
    job = toy_job("generations: 3", SMALL_PLAYOFF)
    evolve("run", job, "--out", "long", "--jobs", 1, "--set", "generations=4")
    evolve("run", job, "--out", "run", "--jobs", 1)
    before = curves(tmp_path / "run")
    for change in [*HARMFUL, *HARMLESS]:
        through_a_spreadsheet(tmp_path / "run", change)
    (tmp_path / "run/history.csv").unlink()
    np.testing.assert_equal(curves(tmp_path / "run"), before)
    assert "warning" not in evolve("resume", "run", "--set", "generations=4", "--jobs", 1).err
    assert everything_but_times(tmp_path / "run") == everything_but_times(tmp_path / "long")


@pytest.mark.parametrize("change", HARMLESS)
def test_an_old_runs_tables_are_read_by_their_columns_names(tmp_path, change):
    clean, saved = (shutil.copytree(OLD / "run-ga", tmp_path / name) for name in ("clean", "saved"))
    through_a_spreadsheet(saved, change)
    np.testing.assert_equal(curves(saved), curves(clean))


@pytest.mark.parametrize("change", HARMFUL)
def test_an_old_runs_damaged_tables_are_kept_and_what_is_left_is_plotted(evolve, tmp_path, change):
    shutil.copy(OLD / "closest.py", tmp_path)
    clean, saved = (shutil.copytree(OLD / "run-ga", tmp_path / name) for name in ("clean", "saved"))
    through_a_spreadsheet(saved, change)
    damaged, warnings = (saved / "history.csv").read_bytes(), []
    left, whole = curves(saved, warnings)["history"], curves(clean)["history"]
    assert "history.csv is damaged" in warnings[0]
    assert (left["x"][-1], left["mean"][-1]) == (1, whole["mean"][-1])
    evolve("resume", saved, "--set", "generations=3", "--jobs", 1)
    evolve("plot", saved)
    assert (saved / "history.damaged.csv").read_bytes() == damaged


def test_an_old_run_is_imported_once_but_not_while_it_is_in_use(tmp_path):
    run = shutil.copytree(OLD / "run-ga", tmp_path / "run")
    with locked(run):
        first = curves(run)
    assert not History(run).exists()
    curves(run)
    through_a_spreadsheet(run, "rows cut")
    np.testing.assert_equal(curves(run), first)


def entry(generation, stage=0):
    return Entry(HistoryRow(stage, generation, *[1] * 9), [MetricRow("random", "elo", 9, 2, np.inf)], {"seen": [1]})


def test_a_damaged_line_loses_only_its_generation(tmp_path):
    history, warnings = History(tmp_path), []
    history.replace(map(entry, range(4)), ["x"], [((0, number), np.array([number])) for number in range(4)])
    path = tmp_path / "history.journal"
    path.write_bytes(path.read_bytes().replace(b"[0,2,", b"[0,7,") + b"0123 {" + bytes(40))
    assert list(history.entries()) == history.recent_entries() == [entry(0), entry(1), entry(3)]
    assert curves(tmp_path, warnings)["gene_x"].tolist() == [0, 1, 3]
    assert "gaps" in warnings[0]


def test_a_csv_file_that_is_changed_or_blocked_during_a_run_is_written_afresh(tmp_path, caplog):
    history, genes = History(tmp_path), np.array([0.5])
    history.replace((), ["x"], ())
    output = CsvOutput(tmp_path)
    output.rewrite()
    (tmp_path / "genes.csv").write_text("x;stage\n")
    (tmp_path / "history.csv").unlink()
    (tmp_path / "history.csv").mkdir()
    for generation in range(2):
        history.append(entry(generation), genes)
        output.append(entry(generation), genes)
    assert (tmp_path / "genes.csv").read_text() == "stage,generation,x\n0,0,0.5\n0,1,0.5\n"
    assert len(caplog.messages) == 1


def test_memory_does_not_grow_with_genes_times_generations(tmp_path):
    start, peaks = {f"gene {number}": 0.0 for number in range(10_000)}, []
    for count in (50, 500):
        history = History(tmp_path)
        history.replace(map(entry, range(count)), list(start), (((0, n), np.zeros(10_000)) for n in range(count)))
        tracemalloc.start()
        history.rewind((0, count), start)
        assert curves(tmp_path)["gene_x"][-1] == count - 1
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]
