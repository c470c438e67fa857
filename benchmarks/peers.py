"""What the speed benchmarks need to time other programs."""

import resource
import time


def children_seconds() -> float:
    """Return the CPU time of the child processes that have ended."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def cpu_seconds() -> tuple[float, float]:
    """Return this process's CPU time, and that of the children that have ended."""
    return time.process_time(), children_seconds()


def seconds_a_game(began: tuple[float, float], games: int, places: int) -> str:
    """State both sides' CPU time since `cpu_seconds` gave `began`, ours first."""
    return " and ".join(f"{(now - then) / games:.{places}f}" for now, then in zip(cpu_seconds(), began, strict=True))


def open_spiel_rate(name: str, games: int) -> float:
    """Return the games a CPU-second of random bots, in OpenSpiel's own C++ loop."""
    import pyspiel

    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat + 1) for seat in range(2)]
    began = time.process_time()
    for seed in range(games):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
    return games / (time.process_time() - began)
