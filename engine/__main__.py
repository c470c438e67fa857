import sys

from engine.cli import run_process

sys.exit(run_process())
