from evolve.jobs.job import load_job


def test_set_overrides_any_key_in_every_stage(tmp_path):
    path = tmp_path / "job.yaml"
    path.write_text(
        "game: go\noptimizer: &ga {elites: 3, population: 8}\nstages:\n- generations: 5\n- optimizer: {<<: *ga}"
    )
    sets = ["optimizer.sigma=2", "optimizer.kind=twins", "generations=7", "stages.1.options={size: 5}"]
    stages = load_job(path, [*sets, "genes.pattern_*.frozen=true"]).stages
    assert [(stage.settings.generations, stage.game.options["size"]) for stage in stages] == [(7, 19), (7, 5)]
    assert {
        (s.settings.optimizer.kind, s.settings.optimizer.sigma, s.settings.optimizer.population) for s in stages
    } == {("twins", 2, 8)}
    assert sum(not gene.frozen for gene in stages[0].configured_genes) == 198


def test_a_lone_word_is_a_kind_and_null_drops_a_gene_rule(tmp_path):
    path = tmp_path / "job.yaml"
    path.write_text("game: go\noptimizer: {population: 8, mutation: {rate: 0.5}}\ngenes: {pass: {value: 1}}")
    (twins,), (reset,) = (
        load_job(path, [key, "genes.pass=null"]).stages for key in ("optimizer=twins", "optimizer.mutation=reset")
    )
    assert (twins.settings.optimizer.population, reset.settings.optimizer.mutation.rate, reset.settings.genes) == (
        8,
        0.5,
        {},
    )


def test_a_key_of_learning_leaves_alone_a_stage_that_has_none(tmp_path):
    path = tmp_path / "job.yaml"
    path.write_text("game: go\noptions: {playouts: 5}\nlearning: self_play\nstages: [{}, {learning: null}]")
    first, second = load_job(path, ["learning.rate=0.01"]).stages
    assert (first.learning.settings.rate, second.learning) == (0.01, None)
