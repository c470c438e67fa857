"""A stage's state as a checkpoint stores it: plain data for its JSON header, and named arrays."""

from collections.abc import Mapping
from dataclasses import asdict
from itertools import islice, pairwise
from typing import Any

import numpy as np

from evolve.learning.state import LearningState, Scales
from evolve.stats.ratings import Match
from evolve.training.snapshots import ProgressRecord
from evolve.training.state import PastChampion, StageState


def encode_stage(state: StageState) -> tuple[dict[str, Any], dict[str, Any]]:
    kept = {
        "start": state.start,
        "first_best": state.first_best,
        "mean": state.mean,
        "average_genome": state.average_genome,
        "finalists": np.array(state.finalists),
        "past": np.array([past.weights for past in state.hall_of_fame]),
        "held": state.new_genes,
    }
    present = {key: array for key, array in kept.items() if array is not None}
    groups: dict[str, Mapping[str, Any]] = {"kept": present, "optimizer": state.optimizer}
    if learning := _encode_learning(state.learning):
        groups["learning"] = learning
    plain = {
        "generation": state.generation,
        "progress": asdict(state.progress),
        "past_generations": [past.generation for past in state.hall_of_fame],
        **{group: list(arrays) for group, arrays in groups.items()},
    }
    return plain, {f"{group}.{key}": array for group, arrays in groups.items() for key, array in arrays.items()}


def decode_stage(plain: Mapping[str, Any], arrays: Mapping[str, Any]) -> StageState:
    kept, optimizer = ({key: arrays[f"{group}.{key}"] for key in plain[group]} for group in ("kept", "optimizer"))
    progress = ProgressRecord(**plain.get("progress", {}))  # Format 1 had none.
    progress.matches = list(map(Match._make, progress.matches))
    return StageState(
        start=kept["start"],
        generation=plain["generation"],
        optimizer=optimizer,
        first_best=kept.get("first_best"),
        mean=kept.get("mean"),
        average_genome=kept.get("average_genome"),
        finalists=list(kept.get("finalists", ())),
        hall_of_fame=list(map(PastChampion, plain["past_generations"], kept.get("past", ()))),
        progress=progress,
        learning=_decode_learning({key: arrays[f"learning.{key}"] for key in plain.get("learning", ())}),
        new_genes=kept["held"].astype(np.bool_) if "held" in kept else None,
    )


def _encode_learning(state: LearningState) -> dict[str, Any]:
    arrays: dict[str, Any] = {}
    if state.games:
        transcripts = [transcript for games in state.games for transcript in games]
        arrays["transcripts"] = np.frombuffer(b"".join(transcripts), np.uint8)
        arrays["transcript_starts"] = np.cumsum([0, *map(len, transcripts)])
        arrays["games"] = np.array([len(games) for games in state.games])
    if scales := state.scales:
        arrays |= {"scales": np.array([scales.value, scales.choice, scales.damping]), "features": scales.features}
    if state.genomes:
        arrays["genomes"] = np.array(state.genomes)
    if state.records_checksum is not None:
        arrays["records_checksum"] = np.array(state.records_checksum)
    return arrays


def _decode_learning(arrays: Mapping[str, Any]) -> LearningState:
    state = LearningState(genomes=list(arrays.get("genomes", ())))
    if "games" in arrays:
        content = arrays["transcripts"].tobytes()
        transcripts = (content[start:end] for start, end in pairwise(arrays["transcript_starts"].tolist()))
        state.games = [list(islice(transcripts, count)) for count in arrays["games"].tolist()]
    if "scales" in arrays:
        value, choice, damping = arrays["scales"].tolist()
        state.scales = Scales(value, choice, arrays["features"], damping)
    if "records_checksum" in arrays:
        state.records_checksum = int(arrays["records_checksum"])
    return state
