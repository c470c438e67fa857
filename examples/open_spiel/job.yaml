# Name another game with --set options.name=othello, or with its parameters, as in "hex(board_size=5)".
game: spiel.py:Spiel
name: open-spiel
options: {name: connect_four, depth: 2}
learning: {from: self_play, lambda: 0.3, share: 1}
generations: 24
tournament: {rounds: 4}

# Games with a search are slow, so the run measures itself on few of them.
yardsticks: {players: [], every: 10, pairs: 3}
playoff: {finalists: 1, past_champions: 0, pairs: 5, verdict_pairs: 20}
