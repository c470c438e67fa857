# The job that ablation.py varies. It sets the sizes, so that every contender plays equally many games.
game: othello
learning: {from: self_play}
