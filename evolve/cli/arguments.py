"""The arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

Jobs = Annotated[int | None, typer.Option(min=1, max=4096, metavar="N", help="Worker processes. Default: one a core.")]
Sets = Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Override a key of the job.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster, or 'local'.")]
JobName = Annotated[str, typer.Argument(metavar="JOB", help="A YAML file, or a shipped config such as go9-quick.")]
RunFolder = Annotated[Path, typer.Argument(metavar="DIR", help="A run folder.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
