from engine.game import Game, Gene


class Closest(Game):
    genes = (Gene("aim", 0, 10), Gene("force", 0, 10, kind="integer"))

    def play_one(self, players, rng):
        return [rng.random() - abs(player["aim"] + player["force"] - 7) for player in players]
