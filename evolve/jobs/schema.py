"""Every key of a job, with its default and its limits. docs/jobs.md explains them."""

import math
import re
from typing import Annotated, Any, ClassVar, Literal, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from engine.errors import SettingError, shown, suggest
from evolve.text.durations import parse_duration

FORMAT = 1
MAX_GENERATIONS = 10**9  # Which is no limit.
MAX_PAIRS = 100_000
DEFAULT_CURVE_SHARE = 0.1


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise SettingError((), f"give a number, not {str(value).lower()}.")
    return value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


Whole = Annotated[int, BeforeValidator(_not_a_flag)]
Real = Annotated[float, BeforeValidator(_not_a_flag)]
Count = Annotated[Whole, Field(ge=0, le=100_000)]
PositiveInt = Annotated[Whole, Field(ge=1, le=MAX_PAIRS)]
Share = Annotated[Real, Field(ge=0, le=1)]
NonNegative = Annotated[Real, Field(ge=0, le=1e6)]
Positive = Annotated[Real, Field(gt=0, le=1e6)]
Reward = Annotated[Real, Field(ge=-1e100, le=1e100)]
Texts = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
Players = Texts


class Section(BaseModel):
    """A mapping of known keys. An empty key takes its default, and a lone word is the `kind`."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if isinstance(data, str) and "kind" in cls.model_fields:
            data = {"kind": data}
        if not isinstance(data, dict):
            raise SettingError((), f"give a mapping, with keys such as {', '.join(list(cls.model_fields)[:3])}.")
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data:
            if key not in known:
                raise SettingError((key,), f"unknown key. {suggest(key, known)}")
        return {key: value for key, value in data.items() if value is not None}


class Selection(Section):
    kind: Literal["truncation", "tournament", "elites"] = "truncation"
    size: PositiveInt = 3
    share: Annotated[Share, Field(gt=0)] = 0.25


class Crossover(Section):
    kind: Literal["mean", "blend", "uniform", "two_point", "none"] = "mean"
    probability: Share = 1.0
    alpha: NonNegative = 0.5


class Mutation(Section):
    kind: Literal["gaussian", "reset"] = "gaussian"
    probability: Share = 1.0
    count: PositiveInt | None = None
    rate: Share = 1.0
    sigma: NonNegative = 1.0
    half_life: Positive | None = None


class BaseOptimizerSettings(Section):
    """An optimiser's keys, and what the trainer must know before it builds one. Each adds `kind` and `population`."""

    has_own_rivals: ClassVar[bool] = False  # Its `rivals()` gives each individual one opponent.
    has_model: ClassVar[bool] = False  # It breeds from all its games, and its individuals probe around an estimate.

    @property
    def standing_candidates(self) -> int:
        """A playoff always has the start and the last mean, and without a model the average of the recent means."""
        return 2 if self.has_model else 3

    @property
    def least_population(self) -> int:
        """The fewest that a budget may leave it."""
        return 2 * int(getattr(self, "elites", 0)) + 4

    @property
    def noise(self) -> float | None:
        """The standard deviation of a gene's random change, in steps. `evolve check` compares it with rounding."""
        return None


class GaSettings(BaseOptimizerSettings):
    has_own_rivals = has_model = True

    kind: Literal["ga"] = "ga"
    # Its individuals are twins, so an odd one gets a twin too.
    population: Annotated[PositiveInt, Field(ge=2), AfterValidator(lambda size: size + size % 2)] = 256


class ClassicSettings(BaseOptimizerSettings):
    """Those of `ga`, in a job that names any of its operators."""

    kind: Literal["ga"] = "ga"
    population: Annotated[PositiveInt, Field(ge=2)] = 256
    founders: Literal["near_start", "anywhere"] = "near_start"
    spread: NonNegative = 1.0
    selection: Selection = Selection.model_construct()
    crossover: Crossover = Crossover.model_construct()
    mutation: Mutation = Mutation.model_construct()
    elites: Count = 1

    @property
    def noise(self) -> float | None:
        return None if self.mutation.kind == "reset" else self.mutation.sigma

    @model_validator(mode="after")
    def _room_for_children(self) -> "ClassicSettings":
        if self.elites >= self.population:
            raise SettingError(("elites",), f"leaves no room for children. Give fewer than {self.population}.")
        if self.selection.kind == "elites" and not self.elites:
            raise SettingError(("elites",), "the elites are the parents, so there must be some. Give at least 1.")
        return self


class TwinsSettings(BaseOptimizerSettings):
    has_own_rivals = True

    kind: Literal["twins"]
    population: Annotated[PositiveInt, Field(ge=2, multiple_of=2)] = 256
    sigma: Positive = 1.0
    step: Positive = 0.3
    half_life: Positive = 200

    @property
    def noise(self) -> float:
        return self.sigma


class CmaSettings(BaseOptimizerSettings):
    kind: Literal["cma"]
    population: Annotated[PositiveInt, Field(ge=4)] = 256
    sigma: Positive = 1.0

    @property
    def noise(self) -> float:
        return self.sigma


OptimizerSettings = GaSettings | ClassicSettings | TwinsSettings | CmaSettings
OPTIMIZER_KINDS: dict[str, type[OptimizerSettings]] = {
    get_args(settings.model_fields["kind"].annotation)[0]: settings for settings in get_args(OptimizerSettings)
}
_OPERATORS = ClassicSettings.model_fields.keys() - GaSettings.model_fields.keys()


def names_operators(optimizer: Any) -> bool:
    return isinstance(optimizer, dict) and any(optimizer.get(key) is not None for key in _OPERATORS)


def _optimizer(data: Any) -> OptimizerSettings:
    kind = (data.get("kind") or "ga") if isinstance(data, dict) else data
    if not isinstance(kind, str) or kind not in OPTIMIZER_KINDS:
        raise SettingError(("kind",), f"{shown(kind)} is not an optimiser. {suggest(str(kind), OPTIMIZER_KINDS)}")
    settings = validate(OPTIMIZER_KINDS[kind], data)
    if kind == "ga" and not names_operators(data):  # Its unknown keys have been refused with the operators as hints.
        return validate(GaSettings, settings.model_dump(exclude_unset=True))
    return settings


class TournamentSettings(Section):
    pairing: Literal["sampled", "round_robin", "none"] = "sampled"
    rounds: PositiveInt = 2
    opponents: Players = []
    past_champions: Count = 0
    same_seeds: bool = True


class Rewards(Section):
    win: Reward = 1
    draw: Reward = 0
    loss: Reward = -1
    margin_tiebreak: bool = True

    @model_validator(mode="after")
    def _winning_pays(self) -> "Rewards":
        if self.win <= self.loss:
            raise SettingError(("loss",), f"must be less than a win's {self.win:g}. A penalty is negative.")
        return self


class YardstickSettings(Section):
    players: Players | None = None
    every: PositiveInt = 10
    pairs: PositiveInt = 50
    share: Annotated[Real, Field(ge=0, le=0.9)] = DEFAULT_CURVE_SHARE


class PlayoffSettings(Section):
    finalists: Count = 3
    past_champions: Count = 2
    pairs: PositiveInt = 50
    verdict_pairs: PositiveInt = 200

    @property
    def deeper_pairs(self) -> int:
        return math.ceil(self.verdict_pairs / 4)


def _duration(value: Any) -> Any:
    if not isinstance(value, str) or not parse_duration(value):
        raise SettingError((), f"{shown(value)} is not a length of time. Write it as 90s, 30m, 2h or 1h30m.")
    return value


class Budget(Section):
    games: Annotated[Whole, Field(ge=1, le=10**15)] | None = None
    time: Annotated[str | None, BeforeValidator(_duration)] = None

    def __bool__(self) -> bool:
        return bool(self.games or self.time)

    @property
    def seconds(self) -> float:
        return parse_duration(self.time or "") or math.inf


SELF_PLAY = "self_play"


class LearningSettings(Section):
    sources: Annotated[list[str], BeforeValidator(_as_list), Field(alias="from", min_length=1)] = [SELF_PLAY]
    genes: Annotated[list[str], BeforeValidator(_as_list)] | None = None
    rate: Annotated[Real, Field(gt=0)] = 0.1
    decay: Annotated[Share, Field(alias="lambda")] = 0.7
    l2: NonNegative = 0
    share: Annotated[Share, Field(gt=0)] = 0.25
    passes: Annotated[PositiveInt, Field(le=100)] = 1
    window: Annotated[PositiveInt, Field(le=1000)] = 1
    held_out: Annotated[Share, Field(le=0.5)] = 0.05
    evolve: Annotated[list[Literal["rate", "lambda"]], BeforeValidator(_as_list)] = []

    @property
    def uses_self_play(self) -> bool:
        return SELF_PLAY in self.sources


def _learning(data: Any) -> Any:
    """A lone word or a list is what it learns from."""
    if isinstance(data, bool):
        return {} if data else None
    return {"from": data} if isinstance(data, str | list) else data


def _table_or(scalar: type) -> BeforeValidator:
    """Nested lists are left for their table to check."""
    adapter: TypeAdapter[Any] = TypeAdapter(scalar, config=ConfigDict(allow_inf_nan=False))
    return BeforeValidator(lambda value: value if isinstance(value, list) else adapter.validate_python(value))


_NumberOrTable = Annotated[Any, _table_or(float)]
_FlagOrTable = Annotated[Any, _table_or(bool)]


def _are_words(choices: Any) -> bool:
    return isinstance(choices, list) and any(isinstance(one, str) and not _NUMERAL.fullmatch(one) for one in choices)


def _numbers_or_words(choices: Any) -> Any:
    return [str(one) for one in choices] if _are_words(choices) else _NUMBERS.validate_python(choices)


_NUMERAL = re.compile(r"[-+.,\d]+")
_NUMBERS = TypeAdapter(list[Real], config=ConfigDict(allow_inf_nan=False))


class GeneRule(Section):
    low: Real | None = None
    high: Real | None = None
    default: _NumberOrTable = None  # True is 1.
    frozen: _FlagOrTable = None
    value: _NumberOrTable = None
    step: Annotated[Real, Field(gt=0)] | None = None
    group: str | None = None
    kind: Literal["real", "integer", "choice", "flag"] | None = None
    choices: Annotated[Any, BeforeValidator(_numbers_or_words)] = None
    meaning: str | None = None
    shape: Annotated[list[Whole], BeforeValidator(_as_list)] | None = None
    symmetry: Literal["mirror", "square"] | None = None
    tied: bool | str | None = None

    @model_validator(mode="before")
    @classmethod
    def _words_as_places(cls, data: Any) -> Any:
        """A choice among words is a number like any other: its place in their list."""
        if not isinstance(data, dict) or not _are_words(data.get("choices")):
            return data
        words, places = [str(word).lower() for word in data["choices"]], {}
        for key in ("default", "value"):
            if isinstance(given := data.get(key), str | int):
                if str(given).lower() not in words:
                    raise SettingError((key,), f"{shown(given)} is not a choice. {suggest(str(given), words)}")
                places[key] = words.index(str(given).lower())
        return data | places

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(self.choices) if _are_words(self.choices) else ()


class SourceSettings(Section):
    files: Annotated[Texts, Field(min_length=1)]
    build: Any = []
    root: str = "."
    exclude: Texts = []
    build_seconds: Positive = 600
    cache_mb: Annotated[Real, Field(gt=0, le=1e9)] = 2048
    found: dict[str, dict[str, Any]] = {}
    numbers: str | None = None


class StageSettings(Section):
    options: dict[str, Any] = {}
    seat: Annotated[Whole, Field(ge=1, le=2)] | None = None
    generations: Annotated[Whole, Field(ge=1, le=MAX_GENERATIONS)] = 100
    budget: Budget = Budget.model_construct()
    optimizer: Annotated[OptimizerSettings, BeforeValidator(_optimizer)] = GaSettings.model_construct()
    tournament: TournamentSettings = TournamentSettings.model_construct()
    rewards: Rewards = Rewards.model_construct()
    yardsticks: YardstickSettings = YardstickSettings.model_construct()
    playoff: PlayoffSettings = PlayoffSettings.model_construct()
    genes: dict[str, GeneRule] = {}
    learning: Annotated[LearningSettings | None, BeforeValidator(_learning)] = None


class JobSettings(StageSettings):
    """The keys of StageSettings, given here, are each stage's defaults. Only `budget` is for all stages together."""

    game: str
    name: str | None = None
    seed: Annotated[Whole, Field(ge=0, lt=2**64)] = 1
    start: str | None = None
    source: SourceSettings | None = None
    stages: Annotated[list[dict[str, Any]], Field(min_length=1, max_length=100)] | None = None
    folder: str | None = None
    scheduler: str | None = None
    asked: dict[str, Any] | None = None
    format: Whole = FORMAT


_EXAMPLES = {"game": "game: go", "files": "files: [engine.c]"}  # Of the keys that are required.

Model = TypeVar("Model", bound=Section)


def validate(model: type[Model], data: Any) -> Model:
    """Return `data` as a `model`, or raise SettingError for its first fault."""
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        fault = failure.errors()[0]
    key, context = tuple(fault["loc"]), fault.get("ctx", {})
    if isinstance(cause := context.get("error"), SettingError):
        raise SettingError((*key, *cause.key), cause.problem)
    if fault["type"] == "missing":
        raise SettingError(key, f"missing. Add it, as in '{_EXAMPLES.get(str(key[-1]), key[-1])}'.")
    if fault["type"] == "literal_error":
        known = context["expected"].split("'")[1::2]
        raise SettingError(key, f"{shown(fault['input'])} is unknown. {suggest(str(fault['input']), known)}")
    wanted = fault["msg"].split(", unable")[0].split(", got")[0].replace("Input should be", "Give a value that is")
    raise SettingError(key, f"found {shown(fault['input'])}. {wanted}.")
