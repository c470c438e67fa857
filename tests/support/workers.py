"""A stand-in for a worker process, which takes longer to start than a small run takes to play."""

import sys
from contextlib import redirect_stdout

from evolve.games.loading import forget_games
from evolve.workers.pools import LocalPool, ProcessPool


class InProcessPool(LocalPool):
    """Runs each task at once. Tasks are still pickled, and the games' programs still end with the pool."""

    def _submit(self, task, needed):
        with redirect_stdout(sys.stderr):
            return super()._submit(task, needed)

    def close(self):
        forget_games()
        self._store.close()


def quick_pool(size):
    return InProcessPool() if size == 1 else ProcessPool(size)
