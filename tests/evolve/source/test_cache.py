"""The store of built copies."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from evolve.source.cache import Cache

SIZE = 100_000


def fill(folder):
    folder.mkdir()
    (folder / "engine").write_bytes(os.urandom(SIZE))


def kept(folder):
    return {path.parent.name for path in folder.glob("*/copy")}


def test_an_entry_is_made_once_however_many_want_it_at_once(build_cache):
    made = []

    def slowly(folder):
        made.append(folder)
        time.sleep(0.05)
        fill(folder)

    with ThreadPoolExecutor(8) as threads:
        sizes = threads.map(lambda _: (Cache(10**9).entry("key", slowly).folder / "engine").stat().st_size, range(8))
    assert (list(sizes), len(made)) == ([SIZE] * 8, 1)


def test_the_least_recently_used_go_first_and_those_in_use_never(build_cache):
    cache = Cache(int(3.5 * SIZE))
    held = cache.entry("held", fill)
    for key in ("a", "b", "a", "c"):
        time.sleep(0.02)
        cache.entry(key, fill)
    assert kept(build_cache) == {"held", "a", "c"}
    del held
    cache.entry("d", fill)
    assert kept(build_cache) == {"a", "c", "d"}


def test_no_thread_loses_its_folder_to_anothers_eviction(build_cache):
    def use(number):
        entry = Cache(1).entry(str(number % 3), fill)
        return len((entry.folder / "engine").read_bytes())

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(use, range(120))) == {SIZE}


def test_an_entry_that_is_evicted_just_as_it_is_found_is_made_again(build_cache, monkeypatch):
    Cache(10**9).entry("key", fill)
    mkdir = os.mkdir

    def evict_when_found(path, mode=0o777):
        try:
            mkdir(path, mode)
        except FileExistsError:
            if os.path.basename(path) == "key":
                shutil.rmtree(path)
            raise

    monkeypatch.setattr(os, "mkdir", evict_when_found)
    assert not list(Cache(10**9).entry("key", mkdir).folder.iterdir())


def test_a_half_made_entry_is_never_used(build_cache):
    def fail(folder):
        fill(folder)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Cache(10**9).entry("key", fail)
    assert not kept(build_cache)
    fill(build_cache / "key/copy")  # As a process that was killed leaves it.
    assert not list(Cache(10**9).entry("key", os.mkdir).folder.iterdir())
