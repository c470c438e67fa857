from evolve.stats.seeds import Seeds, Use


def test_seeds_differ_by_every_part_of_their_place_and_longer_lists_start_alike():
    places = [(Seeds(1), Use.TRAINING), (Seeds(2), Use.TRAINING), (Seeds(1, 1), Use.TRAINING)]
    places += [(Seeds(1, 0, 1), Use.TRAINING), (Seeds(1), Use.VERDICT)]
    taken = [seed for seeds, use in places for seed in seeds.take(use, 100)]
    assert len(set(taken)) == 500
    assert max(taken) < 2**53
    assert Seeds(1).take(Use.TRAINING, 3) == taken[:3]
