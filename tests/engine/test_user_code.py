import os
import subprocess
import sys

from engine.user_code import import_source


def test_an_edit_is_seen_even_if_it_keeps_the_files_size_and_date(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    for version in (1, 2):
        (tmp_path / "mine.py").write_text(f"version = {version}")
        os.utime(tmp_path / "mine.py", (0, 0))
        assert import_source("mine.py", tmp_path).version == version


def test_a_fresh_process_takes_none_of_pythons_own_modules_for_the_users(tmp_path):
    (tmp_path / "mine.py").write_text("import sysconfig, numpy, helper\nsysconfig.get_config_vars()")
    (tmp_path / "helper.py").touch()
    show = f"print(*(path.name for path in import_code('mine.py', Path({str(tmp_path)!r})).sources))"
    done = subprocess.run([sys.executable, "-c", f"from engine.user_code import *; {show}"], capture_output=True)
    assert done.stdout.split() == [b"mine.py", b"helper.py"]
