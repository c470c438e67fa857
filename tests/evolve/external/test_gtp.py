from tests.support.programs import heard


def test_genes_reach_a_gtp_engine_through_both_templates(evolve, job, tmp_path):
    evolve("run", job("gtp", "-", "--{{power}}={power}"), "--out", "run", "--jobs", 1)
    assert {"boardsize 9", "komi 7.5", "set_power 4", "set_power 9"} < {line for _, line in heard(tmp_path)}
    evolve("export", "run", "--output", "options.txt")
    assert (tmp_path / "options.txt").read_text().endswith("gtp - '--{power}=4'\nset_power 4\n")
