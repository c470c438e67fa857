"""Run folders after a full disk or a power cut."""

import errno
import os

import pytest

from tests.support.runs import everything_but_times


def test_a_full_disk_at_any_write_loses_nothing(evolve, small_job, tmp_path, monkeypatch):
    job = small_job("stages: [{generations: 2}, {generations: 2}]")
    writes_left = [1000]

    def fsync(descriptor):
        writes_left[0] -= 1
        if writes_left[0] < 0:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    evolve("run", job, "--out", "whole", "--jobs", 1)
    for allowed in range(1000 - writes_left[0]):
        folder, writes_left[0] = tmp_path / str(allowed), allowed
        assert "No space left" in evolve("run", job, "--out", folder, "--jobs", 1, status=1).err
        for path in [*folder.glob("*.journal"), *folder.glob("*.csv")]:
            with path.open("a") as torn:
                torn.write("1,")
        writes_left[0] = 1000
        evolve(*(["resume", folder] if allowed else ["run", job, "--out", folder]), "--jobs", 1)
        assert everything_but_times(folder) == everything_but_times(tmp_path / "whole")


@pytest.mark.parametrize(
    "damage", [lambda data: data[:100], lambda data: b"", lambda data: data.replace(b"Darts", b"Dirts", 1)]
)
def test_a_damaged_checkpoint_falls_back_to_the_one_before(evolve, small_job, tmp_path, damage):
    evolve("run", small_job(), "--out", "run", "--jobs", 1)
    expected, checkpoint = everything_but_times(tmp_path / "run"), tmp_path / "run/checkpoint.npz"
    checkpoint.write_bytes(damage(checkpoint.read_bytes()))
    assert "warning: run/checkpoint.npz is damaged" in evolve("resume", "run", "--jobs", 1).err
    assert everything_but_times(tmp_path / "run") == expected
    for path in (tmp_path / "run").glob("*.npz"):
        path.write_bytes(b"junk")
    assert "no sound checkpoint" in evolve("resume", "run", status=2).err


def test_zeros_that_a_power_cut_left_in_a_table_are_dropped(evolve, small_job, tmp_path):
    job = small_job("name: '1,5'", "generations: 3")
    evolve("run", job, "--out", "long", "--jobs", 1)
    evolve("run", job, "--out", "cut", "--jobs", 1, "--set", "generations=2")
    with (tmp_path / "cut/genes.journal").open("ab") as table:
        table.write(b"0,2," + bytes(50))
    assert "warning" not in evolve("resume", "cut", "--set", "generations=3", "--jobs", 1).err
    assert everything_but_times(tmp_path / "cut") == everything_but_times(tmp_path / "long")
