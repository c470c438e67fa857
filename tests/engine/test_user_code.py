import os
import sys

from engine.user_code import import_source


def test_an_edit_is_seen_even_if_it_keeps_the_files_size_and_date(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    for version in (1, 2):
        (tmp_path / "mine.py").write_text(f"version = {version}")
        os.utime(tmp_path / "mine.py", (0, 0))
        assert import_source("mine.py", tmp_path).version == version
