"""What a stage's games say of each gene, as its champion's provenance keeps it."""

from typing import Any

import numpy as np

from evolve.jobs.stage import Stage
from evolve.optimizers.genome import Genome
from evolve.optimizers.model.surface import Findings
from evolve.stats.elo import Z95

MOST_GENES = 250  # Those that matter most are kept, so that the weights file stays small.


def describe_genes(stage: Stage, genome: Genome, found: Findings) -> list[dict[str, Any]]:
    """Return the genes that games alone have moved, those that matter most first.

    `matters` is a gene's share of what it costs to be a step off in every weight. `moved` counts its weights whose 95%
    interval leaves out their start. A gene that is one number also has its `start`, its `estimate` and any interval.
    """
    if not found.curvature.any():
        return []
    genes, learnt = stage.genes, stage.learning.genes if stage.learning else ()
    reach = np.where(genome.is_choice, 0, Z95 * found.doubt)
    is_moved = np.where(genome.is_choice, found.doubt == 0, np.rint(found.best / genome.grain.clip(1e-9)) != 0)
    is_moved &= abs(found.best) > reach
    weights, moved, curvature = (
        np.bincount(genome.gene_of_slot, values, len(genes)) for values in (None, is_moved, found.curvature)
    )
    evolved = [number for number in np.argsort(-curvature, kind="stable") if weights[number]]
    start, best, low, high = (genome.freeze(x) for x in (0 * reach, found.best, found.best - reach, found.best + reach))
    described = []
    for number in [number for number in evolved if genes[number].name not in learnt][:MOST_GENES]:
        name = genes[number].name
        entry = {
            "gene": name,
            "matters": round(float(curvature[number] / (curvature.sum() or 1)), 5),
            "moved": int(moved[number]),
        }
        if genes[number].shape:
            entry["weights"] = int(weights[number])
        else:
            entry |= {"start": start[name], "estimate": _short(best[name])}
            if genes[number].kind != "choice":
                entry |= {"low": _short(low[name]), "high": _short(high[name])}
        described.append(entry)
    return described


def _short(value: float) -> float:
    return value if isinstance(value, int) else float(f"{value:.7g}")
