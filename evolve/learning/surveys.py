"""Letting a game study its program before it learns, and giving what it found to every copy of the game."""

import base64
import json
import logging
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.errors import SettingError
from engine.files import MIB, read_bytes, write_atomically
from engine.genes import Weights
from engine.learning import FINDINGS, SurveyingGame
from evolve.games.loading import load_game
from evolve.jobs.job import Job
from evolve.jobs.stage import Stage
from evolve.optimizers.genome import Genome

Findings = dict[int, bytes]  # By stage.

_MAX_BYTES = 64 * MIB
_KEYS_OF_LESSONS = ("rate", "l2", "share", "passes", "evolve")

_log = logging.getLogger(__name__)


def survey(job: Job, folder: Path | None = None) -> Findings:
    """Survey each stage that needs it, unless a run's folder has its findings. Raises InputError."""
    findings = {}
    for number, stage in enumerate(job.stages):
        if not (stage.learning and isinstance(stage.game, SurveyingGame)):
            continue
        if folder and _file(folder, number).exists():
            findings[number] = read_bytes(_file(folder, number), _MAX_BYTES)
            continue
        genome = Genome(stage.configured_genes, Weights.of(stage.genes, {}))
        learns = genome.layout.by_place([gene.name in stage.learning.genes for gene in stage.genes])
        _, firsts, slots = np.unique(genome.sources, return_index=True, return_inverse=True)
        copies = np.where(learns & (genome.sources < genome.size), firsts[slots], -1)
        genes = [configured.gene for configured in stage.configured_genes]
        try:
            findings[number], notes = stage.game.survey(genes, genome.freeze(np.zeros(genome.size)), copies)
        except SettingError as error:
            raise job.document.error(error.key, error.problem) from None
        given = stage.settings.learning.model_fields_set if stage.settings.learning else set()
        if unused := [f"learning.{key}" for key in _KEYS_OF_LESSONS if key in given]:
            notes = [*notes, f"this game learns by one fit, which has no use for {' or '.join(unused)}."]
        for note in notes:
            _log.warning(note)
    return findings


def keep_findings(findings: Findings, folder: Path) -> None:
    for number, found in findings.items():
        _file(folder, number).parent.mkdir(exist_ok=True)
        write_atomically(_file(folder, number), found)


def with_findings(job: Job, findings: Findings) -> Job:
    stages = [_informed(stage, findings[n]) if n in findings else stage for n, stage in enumerate(job.stages)]
    return replace(job, stages=stages)


def _informed(stage: Stage, findings: bytes) -> Stage:
    options = json.loads(stage.spec.options_json) | {FINDINGS: base64.b64encode(findings).decode()}
    game = load_game(spec := replace(stage.spec, options_json=json.dumps(options)))
    assert stage.learning
    assert isinstance(game, SurveyingGame)
    plan = game.learning_plan(stage.genes)
    learning = replace(stage.learning, game=game, plan=plan, genes=frozenset(plan.genes))
    return replace(stage, spec=spec, game=game).with_learning(learning)


def _file(folder: Path, stage: int) -> Path:
    return folder / "inputs" / f"survey-{stage}.npz"
