# A first run with learning: Othello's million weights from zero.
# docs/games.md describes the game, and docs/learning.md the keys under `learning`.
game: othello
learning: {from: self_play}
budget: {games: 130000}
