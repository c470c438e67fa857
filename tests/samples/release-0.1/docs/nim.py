from engine.game import Game, Gene


class Nim(Game):
    genes = [Gene(f"leave_{n}", -10, 10, meaning=f"leaves a multiple of 4, plus {n}") for n in range(4)]

    def play_one(self, players, rng):
        heap, seat = rng.randint(10, 30), 0
        while True:
            heap = max(range(max(heap - 3, 0), heap), key=lambda left: players[seat][f"leave_{left % 4}"])
            if heap == 0:
                return [seat == 0, seat == 1]
            seat = 1 - seat
