# The job that made the shipped champion, weights/othello.json: four million games of self-play, from zero.
# AdaGrad lowers each weight's rate as it goes.
game: othello
seed: 1
generations: 200

optimizer: {population: 4, selection: truncation}  # Each child is the mean of two parents, and has a lesson of its own.
tournament: {rounds: 5000}  # 20,000 games a generation.
learning: {from: self_play, share: 0.5, held_out: 0.01}

yardsticks: {players: [random], every: 20, pairs: 500, share: 0.02}
playoff: {finalists: 2, past_champions: 1, pairs: 2000, verdict_pairs: 500}
