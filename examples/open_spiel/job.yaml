# Name another game with --set options.name=othello, or with its parameters, as in "hex(board_size=5)".
game: spiel.py:Spiel
name: open-spiel
options: {name: connect_four, depth: 2}
learning: {from: self_play}
generations: 30
budget: {time: 4m}  # A slow game ends here, after fewer generations.
tournament: {rounds: 8}

# Games with a search are slow, so the run measures itself on few of them.
yardsticks: {players: [], every: 10, pairs: 3}
playoff: {finalists: 1, past_champions: 0, pairs: 5, verdict_pairs: 20}
