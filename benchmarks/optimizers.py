"""Each optimiser, at its default settings, against a textbook DEAP loop at the same number of games.

Every contender evolves one champion a seed. All the champions then play a round robin on fresh seeds, and
a contender's strength is the mean rating of its champions. Finished champions are kept in --out and reused.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from joblib import Parallel, delayed
from matplotlib.figure import Figure
from scipy import stats

from benchmarks.textbook import textbook_champion
from engine.genes import Vector
from engine.weights import WeightsFile, read_weights
from evolve.jobs.job import load_job
from evolve.matches.context import open_match
from evolve.matches.lineup import line_up
from evolve.matches.round_robin import play_round_robin
from evolve.report.progress import Progress
from evolve.run.lifecycle import start_run
from evolve.workers.pools import LocalPool

JOB = Path(__file__).with_suffix(".yaml")
TEXTBOOK_SIGMAS = {f"eaSimple-{sigma:g}": sigma for sigma in (0.5, 2.0, 8.0)}
ROUNDS = {"ga": 2, "twins": 1, "cma": 2}  # The rounds a generation that suit each optimiser.
_GAMES_BESIDE_TRAINING = 1700  # The playoff and the measurements.


def evolve_champion(contender: str, seed: int, budget: int, out: Path) -> Path:
    path = out / f"{contender}-seed{seed}-{budget}.json"
    if path.exists():
        return path
    if contender in TEXTBOOK_SIGMAS:
        weights = textbook_champion(load_job(JOB, [f"seed={seed}"]), TEXTBOOK_SIGMAS[contender], budget)
        WeightsFile("go", dict(weights)).write(path)
        return path
    overrides = [f"seed={seed}", f"optimizer.kind={contender}", f"tournament.rounds={ROUNDS[contender]}"]
    settings = load_job(JOB, overrides).stages[0].settings
    generations = (budget - _GAMES_BESIDE_TRAINING) // (settings.optimizer.population * settings.tournament.rounds)
    with TemporaryDirectory() as scratch:
        job = load_job(JOB, [*overrides, f"generations={generations}"])
        start_run(job, Path(scratch), LocalPool(1), Progress(quiet=True))
        champion = read_weights(Path(scratch))
    assert champion.provenance["games"] <= budget
    champion.write(path)
    return path


def rate(champions: dict[str, list[Path]], pairs: int) -> dict[str, Vector]:
    names = [str(path) for paths in champions.values() for path in paths]
    with open_match(line_up(names, str(JOB), ()), None, None, None) as context:
        result = play_round_robin(context, pairs)
    print(f"rated by {result['games']:,} games")
    elo = {entry["player"]: entry["elo"] for entry in result["standings"]}
    return {contender: np.array([elo[str(path)] for path in paths]) for contender, paths in champions.items()}


def draw(ratings: dict[str, Vector], budget: int, output: Path) -> None:
    figure = Figure(figsize=(8, 3.6), layout="constrained")
    axes = figure.subplots()
    for place, (contender, own) in enumerate(ratings.items()):
        colour = "C7" if contender in TEXTBOOK_SIGMAS else "C0"
        axes.plot(own, [place] * len(own), "o", color=colour, alpha=0.55)
        axes.plot(own.mean(), place, "|", color="black", markersize=22)
    axes.set_yticks(range(len(ratings)), [name.replace("eaSimple-", "eaSimple, sigma ") for name in ratings])
    axes.set(title=f"9x9 Go, {budget:,} games: a dot a seed, a bar at the mean", xlabel="Elo over the best eaSimple")
    axes.margins(y=0.12)
    axes.grid(axis="x", alpha=0.25)
    figure.savefig(output, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=64_000)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--pairs", type=int, default=40, help="for each two champions")
    parser.add_argument("--out", type=Path, default=Path("runs/optimizers"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    contenders, seeds = [*TEXTBOOK_SIGMAS, *ROUNDS], range(101, 101 + options.seeds)
    calls = (delayed(evolve_champion)(name, seed, options.games, options.out) for name in contenders for seed in seeds)
    paths = iter(Parallel(-1, batch_size=1)(calls))
    ratings = rate({name: [next(paths) for _ in seeds] for name in contenders}, options.pairs)
    baseline = max((ratings[name] for name in TEXTBOOK_SIGMAS), key=np.mean)
    for contender, own in ratings.items():
        low, high = stats.ttest_ind(own, baseline, equal_var=False).confidence_interval()
        print(f"{contender:<13} {own.mean() - baseline.mean():+5.0f} Elo ({low:+.0f} to {high:+.0f}, over seeds)")
    draw({name: own - baseline.mean() for name, own in ratings.items()}, options.games, options.out / "optimizers.png")


if __name__ == "__main__":
    main()
