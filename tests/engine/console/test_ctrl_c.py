import subprocess
import sys

import pytest

from engine.weights import shipped_champion

# NumPy turns an exception that arises while it is being imported into an ImportError.
INTERRUPTED = """
import runpy, signal, sys

def interrupt(event, arguments):
    if event == "import" and arguments[0] == "numpy":
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise ImportError from None

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(interrupt)
"""


@pytest.mark.parametrize(("start", "words"), [("run_module('engine'", ["tictactoe"]), ("run_path('bot.py'", [])])
def test_ctrl_c_while_a_bot_starts_shows_no_traceback(evolve, start, words):
    evolve("export", shipped_champion("tictactoe"), "--output", "bot.py")
    script = f"{INTERRUPTED}runpy.{start}, run_name='__main__')"
    done = subprocess.run([sys.executable, "-c", script, *words], input="", capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "")
