"""New limits for a run that has begun: `resume --set generations=N`, or a new budget."""

from collections.abc import Sequence

from engine.errors import InputError
from evolve.jobs.overrides import assign, parse_assignment
from evolve.store.checkpoint import Checkpoint
from evolve.text.document import Document


def set_limits(document: Document, assignments: Sequence[str], state: Checkpoint | None) -> None:
    """A limit that has ended the run gives way to the new ones, or they would change nothing."""
    given = [parse_assignment(assignment) for assignment in assignments]
    for key, _ in given:
        if key != ("generations",) and key[0] != "budget":
            problem = "a run that has begun can change only `generations` and `budget`."
            raise InputError(f"--set {'.'.join(map(str, key))}: {problem} For more, begin a new run with `start:`.")
    stages = document.data.get("stages") or [document.data]
    last, in_last = stages[-1], ("stages", len(stages) - 1) if "stages" in document.data else ()
    of_budget = () if document.data.get("budget") or not last.get("budget") else in_last
    if given and state and len(state.outcomes) == len(stages):
        if last.get("generations") == state.generation:
            last["generations"] = None
        else:
            last["budget"] = document.data["budget"] = None
    for key, value in given:
        assign(document, (*(of_budget if key[0] == "budget" else in_last), *key), value)
