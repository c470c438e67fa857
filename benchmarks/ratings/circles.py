"""What runs of rock-paper-scissors are told, beside how far their snapshots truly differ.

Finished runs are kept in --out and reused.
"""

import argparse
import itertools
from pathlib import Path

import evolve
from engine.weights import read_weights
from evolve.report.curves import read_curves
from evolve.report.trend import trend_sentence
from evolve.store.snapshots import snapshot_file
from tests.support import rated_games

FORMS = ("Largest", "Expected", "Sampled", "LogOdds")


def circle(form: str, optimizer: str, runs: int, folder: Path) -> None:
    job = folder / f"{form}.yaml"
    job.write_text(f"game: {rated_games.__file__}:{form}\nplayoff: {{pairs: 2, verdict_pairs: 2}}")
    flagged, climbing, widest = 0, 0, 0.0
    for seed in range(1, runs + 1):
        if not (run := folder / f"{form}-{optimizer}-{seed}").exists():
            evolve.train(job, run, overrides={"optimizer.kind": optimizer, "seed": seed}, jobs=1, quiet=True)
        curves = read_curves(run, run.name)
        snapshots, sentence = curves.ratings[0].generations, trend_sentence(curves)
        gain = curves.ratings[0].fit.lead(snapshots[len(snapshots) // 2 :], snapshots[: len(snapshots) // 2])
        flagged, climbing = flagged + ("was cycling" in sentence), climbing + (gain.low > 0)
        odds = [getattr(rated_games, form).odds(read_weights(snapshot_file(run, 0, n)).values) for n in snapshots]
        widest = max(widest, *itertools.starmap(rated_games.true_lead, itertools.permutations(odds, 2)))
        print(f"  {run.name}: the later half gains {gain} Elo. {sentence}")
    print(f"{form}, {optimizer}: {flagged} of {runs} runs called cycling, and {climbing} show a gain.", end=" ")
    print(f"By their odds, one snapshot scores at most {(1 + widest) / 2:.1%} against another.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="of each form and optimiser")
    parser.add_argument("--out", type=Path, default=Path("runs/circles"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    for form, optimizer in itertools.product(FORMS, ("ga", "twins")):
        circle(form, optimizer, options.runs, options.out)


if __name__ == "__main__":
    main()
