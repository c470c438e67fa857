"""A job in the form that a run folder keeps: every default written out, every weights file copied in."""

import io
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.representer import SafeRepresenter

from engine.weights import WeightsFile
from evolve.jobs.job import Job
from evolve.jobs.players import Entrant, split_options
from evolve.jobs.schema import FORMAT, MAX_GENERATIONS, StageSettings
from evolve.jobs.stage import Stage
from evolve.text.outputs import file_name


class _Representer(SafeRepresenter):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> Any:
        """Without quotes, 64,32 would be refused as a number with a comma."""
        return self.represent_scalar("tag:yaml.org,2002:str", text, "'" if "," in text else None)


_Representer.add_representer(str, _Representer.represent_text)


def _storable(stage: Stage) -> dict[str, Any]:
    """Return the game's options. For one that no job could hold, such as a tuple, keep what the job gave."""
    kept, given = {}, json.loads(stage.spec.options_json)
    for key, value in stage.game.options.items():
        with suppress(TypeError, ValueError):
            if (stored := json.loads(json.dumps(value, allow_nan=False))) == value:
                kept[key] = stored
        if key in given:
            kept.setdefault(key, given[key])
    return kept


def _budget(settings: StageSettings) -> dict[str, Any]:
    return {"budget": settings.budget.model_dump(exclude_none=True)} if settings.budget else {}


class ResolvedJob:
    def __init__(self, job: Job) -> None:
        self.inputs: dict[str, str] = {}  # The text of each weights file, by its path in the run folder.
        spec = job.stages[0].spec
        start = self._pin(job.start_file, "start") if job.start_file else job.settings.start
        stages = [self._stage(stage) for stage in job.stages]
        self.recipe: dict[str, Any] = {  # All that decides the champion.
            "format": FORMAT,
            "name": job.name,
            "game": spec.reference,
            "seed": job.settings.seed,
            "start": start,
            **self._source(job),
            **_budget(job.settings),
            **({"stages": stages} if job.settings.stages else stages[0]),
        }
        self.folder, self._scheduler = spec.folder, job.settings.scheduler

    def to_yaml(self, recipe: dict[str, Any] | None = None) -> str:
        yaml, text = YAML(typ="safe", pure=True), io.StringIO()
        yaml.width = 120
        yaml.Representer = _Representer
        yaml.representer.sort_base_mapping_type_on_output = False
        yaml.dump((recipe or self.recipe) | {"folder": self.folder, "scheduler": self._scheduler}, text)
        return text.getvalue()

    def source_overrides(self, folder: Path) -> list[str]:
        """Return what makes another job start from the same numbers in the source as this one, kept in `folder`."""
        if not (source := self.recipe.get("source")):
            return []
        kept = {"found": source["found"], "numbers": str(folder.absolute() / source["numbers"])}
        return [f"source.{key}={json.dumps(value, ensure_ascii=False)}" for key, value in kept.items()]

    def _source(self, job: Job) -> dict[str, Any]:
        """The source's numbers are kept too, since the user may write others into it before the run ends."""
        if not job.source:
            return {}
        numbers = self._pin(job.source.numbers_file(job.stages[0].game.name), "source")
        return {"source": {**job.source.settings, "numbers": numbers}}

    def _stage(self, stage: Stage) -> dict[str, Any]:
        data = stage.settings.model_dump(exclude={"genes", "learning", "budget"}) | _budget(stage.settings)
        if data["generations"] == MAX_GENERATIONS:
            data["generations"] = None
        for section, key in stage.open_keys:
            data[section][key] = None
        data["options"] = _storable(stage)
        data["tournament"]["opponents"] = self._players(stage.opponents)
        data["yardsticks"]["players"] = self._players(stage.yardsticks)
        data["genes"] = {name: rule.model_dump(exclude_none=True) for name, rule in stage.settings.genes.items()}
        if stage.learning:
            data["learning"] = stage.learning.settings.model_dump(by_alias=True)
        return data

    def _players(self, entrants: Sequence[Entrant]) -> list[str]:
        return [
            self._pin(entrant.file, name) + options if entrant.file else entrant.player.name
            for entrant in entrants
            for name, options in [split_options(entrant.player.name)]
        ]

    def _pin(self, file: WeightsFile, name: str) -> str:
        name = file_name(name)
        path, copies = f"inputs/{name}.json", 1
        while self.inputs.setdefault(path, file.text) != file.text:
            copies += 1
            path = f"inputs/{name}-{copies}.json"
        return path
