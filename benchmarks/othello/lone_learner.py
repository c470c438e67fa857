"""The ablation's learner without a population: plain TD(λ) self-play, with the trainer's own lessons."""

import numpy as np

from engine.game import Pairing, Player
from engine.genes import Weights
from engine.othello.evaluation.genes import VALUE_SCALE
from engine.othello.game import Othello
from evolve.jobs.job import Job
from evolve.learning.lessons import Lesson
from evolve.learning.space import Space
from evolve.learning.state import Scales
from evolve.optimizers.base import polyak_average
from evolve.optimizers.genome import Genome
from evolve.stats.seeds import Seeds, Stream
from evolve.workers.shipping import Shared


def learn_alone(job: Job, games: int) -> tuple[Weights, Weights]:
    """Play `games` games a generation, and learn from them all. Return the last weights, and their Polyak average."""
    (stage,) = job.stages
    assert stage.learning
    game, settings, genes = stage.game, stage.learning.settings, len(stage.genes)
    assert isinstance(game, Othello)
    genome = Genome(stage.configured_genes, job.start)
    course = stage.spec, Shared(Space(genome, np.ones(genes, np.bool_))), Scales(VALUE_SCALE, 1, np.ones(genes))
    point = average = np.zeros(genome.size)
    accumulators = None
    for generation in range(stage.settings.generations):
        player, seeds = (
            Player(genome.freeze(point)),
            Seeds(job.settings.seed, 0, generation).take(Stream.TRAINING, games),
        )
        played = game.transcribe([Pairing((player, player), seed) for seed in seeds]).transcripts
        lesson = Lesson(*course, point, accumulators, settings.rate, settings.decay, settings.l2, played, [])
        point, accumulators, *_ = lesson.perform(game)
        average = polyak_average(average, point, generation)
    return genome.freeze(point), genome.freeze(average)
