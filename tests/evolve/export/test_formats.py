def test_export_keeps_the_champion_and_its_provenance(evolve, small_job, tmp_path):
    evolve("run", small_job("generations: 2"), "--jobs", 1, "--out", "run")
    evolve("export", "run", "--output", "é dir/bot.json")
    assert (tmp_path / "é dir/bot.json").read_bytes() == (tmp_path / "run/champion.json").read_bytes()
    assert ".json" in evolve("export", "run", "--output", "bot.exe", status=2).err
    assert "holds no weights" in evolve("export", "é dir", "--output", "x.json", status=2).err
    assert "can't be written" in evolve("export", "run", "--output", "toy.yaml/x.json", status=2).err
