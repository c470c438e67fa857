"""`evolve report --watch`: writing the page again whenever the run has moved on, until it has finished."""

import json
import logging
import time
from pathlib import Path

from engine.files import write_atomically
from engine.weights import CHAMPION_FILE
from evolve.report.html.page import Watched, has_finished, write_report
from evolve.store.folder import LATEST_FILE, is_locked, is_run
from evolve.store.history import ENTRIES_FILE

_log = logging.getLogger(__name__)

_POLL_SECONDS = 1.0
_REST = 5  # Times the CPU time that a page took, so that watching leaves the cores to the run.


def watch_report(folder: Path, output: Path) -> None:
    """However it ends, it leaves a page that needs no watcher."""
    poll_script = output.with_name(f"{output.name}.watch.js")
    while is_run(folder) and not any((folder / name).exists() for name in (LATEST_FILE, CHAMPION_FILE)):
        _log.info(f"Waiting for {folder} to save its first weights.")
        time.sleep(_POLL_SECONDS)
    shown = ""
    try:
        while not has_finished(folder):
            began = time.process_time()
            if (version := _page_version(folder)) != shown:
                write_report(folder, output, Watched(poll_script.name, version))
                shown = version
                _announce(version, poll_script)
                _log.info(f"Open {output}. It follows the run until that finishes, or until Ctrl-C here.")
            time.sleep(max(_POLL_SECONDS, _REST * (time.process_time() - began)))
    finally:
        if shown or has_finished(folder):
            write_report(folder, output)
        if shown:
            _announce("the last", poll_script)
            time.sleep(2 * _POLL_SECONDS)  # For an open page to hear of it.
        poll_script.unlink(missing_ok=True)


def _announce(version: str, poll_script: Path) -> None:
    write_atomically(poll_script, f"latestVersion = {json.dumps(version)};\n")


def _page_version(folder: Path) -> str:
    """Return a name that changes whenever the page would."""
    paths = (folder / name for name in (ENTRIES_FILE, LATEST_FILE))
    return "-".join([*(str(path.stat().st_mtime_ns) for path in paths if path.exists()), str(is_locked(folder))])
