"""A stand-in for a worker process, which takes longer to start than a small run takes to play."""

import sys
from concurrent.futures import Executor, Future
from contextlib import redirect_stdout

from evolve.games.loading import forget_games


class InProcessExecutor(Executor):
    """Runs each task at once. Tasks are still pickled, and the games' programs still end with the pool."""

    def __init__(self, *arguments, **options):
        pass

    def submit(self, function, /, *arguments, **options):
        future = Future()
        with redirect_stdout(sys.stderr):
            future.set_result(function(*arguments, **options))
        return future

    def shutdown(self, *arguments, **options):
        forget_games()
