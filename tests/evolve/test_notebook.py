"""The notebook of docs/your-game.md, in a real kernel."""

import base64
import os
import re
import sys
from pathlib import Path

import pytest

from tests.support.programs import library
from tests.support.runs import PATIENCE, champion

ROOT = Path(__file__).parents[2]


def outputs_of(cells, folder):
    """Run the cells in a new kernel."""
    library("nbclient", "test")
    library("ipykernel", "test")
    import nbclient
    import nbformat

    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "IPYTHONDIR": str(folder / "ipython")}
    client = nbclient.NotebookClient(notebook, timeout=PATIENCE, startup_timeout=PATIENCE)
    client.execute(cwd=str(folder), env=environment)
    return [cell.outputs for cell in notebook.cells]


def test_a_game_in_a_cell_trains_shows_its_curves_and_resumes_in_a_new_kernel(tmp_path):
    page = (ROOT / "docs/your-game.md").read_text(encoding="utf-8").partition("### In a notebook")[2]
    define, train, draw, resume = re.findall(r"```python\n(.*?)```", page, re.DOTALL)[:4]
    _, (progress, result), (figure,) = outputs_of([define, train, draw], tmp_path)
    assert re.search(r"^guess: ga on .*Elo over the start.*playoff$", progress.data["text/plain"], re.DOTALL)
    assert "\x1b" not in progress.data["text/plain"]
    assert result.data["text/plain"].startswith("The champion is")
    assert base64.b64decode(figure.data["image/png"]).startswith(b"\x89PNG")
    _, resumed = outputs_of([define, resume], tmp_path)
    assert [output.output_type for output in resumed] == ["display_data"]  # So no warning that the game has changed.
    found = champion(tmp_path / "runs/guess")
    assert found["provenance"]["stages"][0]["generations"] == 20
    assert found["weights"]["guess"] == pytest.approx(7, abs=1)
