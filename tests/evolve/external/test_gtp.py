from tests.support.programs import heard


def test_genes_reach_a_gtp_engine_through_both_templates(evolve, job, tmp_path):
    evolve("run", job("gtp", "-", "--{{power}}={power}"), "--out", "run", "--jobs", 1)
    assert {"boardsize 9", "komi 7.5", "set_power 4", "set_power 9"} < {line for _, line in heard(tmp_path)}
    evolve("export", "run", "--output", "options.txt")
    assert (tmp_path / "options.txt").read_text().endswith("gtp - '--{power}=4'\nset_power 4\n")


def test_a_table_reaches_a_template_whole_and_as_it_is_exported(evolve, job, tmp_path):
    table = [list(range(600))] * 2
    genes = {"power": {"low": 0, "high": 9, "kind": "integer"}}
    genes["table"] = {"low": 0, "high": 600, "kind": "integer", "default": table, "frozen": True}
    path = job("gtp", options={"startup": ["set_power {power}", "set_table {table}"]}, genes=genes, generations=1)
    evolve("run", path, "--out", "run", "--jobs", 1)
    assert f"set_table {table}" in {line for _, line in heard(tmp_path)}
    evolve("export", "run", "--output", "options.txt")
    assert (tmp_path / "options.txt").read_text().endswith(f"set_table {table}\n")
