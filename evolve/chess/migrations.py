"""Jobs of earlier releases, in today's keys."""

from typing import Any


def migrated(job: dict[str, Any]) -> dict[str, Any]:
    """A chess job once declared its tables' layouts in `options.tables`, and only those tables learnt."""
    if str(job.get("game")).strip().lower() != "uci":
        return job
    job, tables = _without_tables(job, None)
    if isinstance(stages := job.get("stages"), list):
        job["stages"] = [_without_tables(stage, tables)[0] if isinstance(stage, dict) else stage for stage in stages]
    return job


def _without_tables(keys: dict[str, Any], tables: object) -> tuple[dict[str, Any], object]:
    keys = dict(keys)
    if isinstance(options := keys.get("options"), dict) and "tables" in options:
        tables, keys["options"] = options["tables"], {key: value for key, value in options.items() if key != "tables"}
    if isinstance(tables, dict) and tables and (learning := keys.get("learning")) not in (None, False):
        learning = learning if isinstance(learning, dict) else {} if learning is True else {"from": learning}
        keys["learning"] = learning | {"genes": learning.get("genes") or list(tables)}
    return keys, tables
