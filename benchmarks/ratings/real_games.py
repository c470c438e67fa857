"""Whether a run's ratings come true. Ten small runs' last snapshots meet their earlier opponents again, on fresh seeds.

A run agrees if, against every one of those snapshots and the start, the two 95% intervals of the lead overlap.
Finished runs are kept in --out and reused.
"""

import argparse
from pathlib import Path

import evolve
from evolve.matches.context import open_match
from evolve.matches.lineup import line_up
from evolve.report.curves import read_curves
from evolve.stats.pairs import play_against_each
from evolve.store.history import History
from evolve.store.snapshots import snapshot_file
from evolve.training.snapshots import START_SNAPSHOT

CONNECT_FOUR = str(Path(__file__).parents[2] / "examples/connect_four/job.yaml")
SMALL = {"yardsticks": {"players": [], "every": 4, "pairs": 40}, "playoff": {"pairs": 2, "verdict_pairs": 2}}
GAMES: dict[str, tuple[str, int, dict[str, object]]] = {  # The job, how many runs, and what makes them small.
    "connect-four": (CONNECT_FOUR, 4, {"generations": 21, "optimizer.population": 64}),
    "othello": ("othello-quick", 3, {"generations": 9, "tournament.rounds": 250}),
    "go": ("go9-quick", 3, {"generations": 21, "optimizer.population": 64}),
}


def agrees(run: Path, pairs: int, jobs: int | None) -> bool:
    ratings = read_curves(run, run.name).ratings[0]
    last = ratings.generations[-1]
    matches = [match for entry in History(run).entries() for match in entry.notes.get("matches", ())]
    rivals = sorted({second for first, second, *_ in matches if first == last})
    files = [str(snapshot_file(run, 0, generation)) for generation in (last, *rivals)]
    with open_match(line_up(files, str(run / "job.yaml"), ()), None, jobs, None) as context:
        player, *opponents = context.lineup.players
        scores = play_against_each(context.play, context.lineup.stage.game, player, opponents, context.seeds(pairs))
    overlaps = []
    for rival, score in zip(rivals, scores, strict=True):
        fitted, direct = ratings.fit.lead([last], [rival]), score.elo
        overlaps.append(fitted.low <= direct.high and direct.low <= fitted.high)
        name = "the start" if rival == START_SNAPSHOT else f"generation {rival}"
        print(
            f"{run.name:<15} over {name:<14} curve {fitted!s:<24} match {direct!s:<24}", "differs" * (not overlaps[-1])
        )
    return all(overlaps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", nargs="+", choices=GAMES, default=list(GAMES))
    parser.add_argument("--pairs", type=int, default=100, help="of each direct match")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--out", type=Path, default=Path("runs/ratings"))
    options = parser.parse_args()
    agreed = []
    for game in options.games:
        job, runs, overrides = GAMES[game]
        for seed in range(101, 101 + runs):
            if (run := options.out / f"{game}-{seed}").exists():
                evolve.resume(run, jobs=options.jobs, quiet=True)
            else:
                evolve.train(job, run, overrides={**SMALL, **overrides, "seed": seed}, jobs=options.jobs, quiet=True)
            agreed.append(agrees(run, options.pairs, options.jobs))
    print(f"{sum(agreed)} of {len(agreed)} runs agree")


if __name__ == "__main__":
    main()
