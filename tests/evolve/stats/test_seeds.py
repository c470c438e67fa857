from engine.game import book_place
from evolve.stats.seeds import Seeds, Stream


def test_seeds_differ_by_every_part_of_their_place_and_longer_lists_start_alike():
    places = [(Seeds(1), Stream.TRAINING), (Seeds(2), Stream.TRAINING), (Seeds(1, 1), Stream.TRAINING)]
    places += [(Seeds(1, 0, 1), Stream.TRAINING), (Seeds(1), Stream.VERDICT)]
    taken = [seed for seeds, use in places for seed in seeds.take(use, 100)]
    assert len(set(taken)) == 500
    assert max(taken) < 2**53
    assert Seeds(1).take(Stream.TRAINING, 3) == taken[:3]


def places(seeds, use, count):
    taken = seeds.take(use, count)
    assert all(seed < 2**53 and seed % 16 == use for seed in taken)
    return [book_place(seed, seeds.book_size) for seed in taken]


def test_a_book_is_dealt_whole_before_any_opening_repeats():
    dealt = places(Seeds(1, book_size=100), Stream.MATCH, 250)
    assert sorted(dealt[:100]) == sorted(dealt[100:200]) == list(range(100)) != dealt[:100]
    assert (
        places(Seeds(1, book_size=100), Stream.MATCH, 7)
        == dealt[:7]
        != places(Seeds(2, book_size=100), Stream.MATCH, 7)
    )
    training = [
        place for generation in range(10) for place in places(Seeds(1, 0, generation, 100), Stream.TRAINING, 10)
    ]
    assert sorted(training) == list(range(100))


def test_games_that_check_a_choice_get_the_openings_that_it_did_not_use():
    seeds = Seeds(1, 0, 5, book_size=100)
    assert len({*places(seeds, Stream.PLAYOFF, 30), *places(seeds, Stream.VERDICT, 70)}) == 100


def test_without_a_book_the_seeds_are_those_of_the_first_release():
    assert Seeds(1).take(Stream.MATCH, 2) == [5213264704328919, 4226558046608407]
