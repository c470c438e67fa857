# The job that ablation.py varies. It sets the rounds, so that every contender plays equally many games.
game: othello
generations: 16
optimizer: {population: 4}
learning: {from: self_play, share: 0.5, held_out: 0}
yardsticks: {players: [], every: 100, pairs: 1}
playoff: {finalists: 1, past_champions: 0, pairs: 100, verdict_pairs: 1}
