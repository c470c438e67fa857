# Name another game with --set options.name=othello, or with its parameters, as in "hex(board_size=5)".
game: spiel.py:Spiel
name: open-spiel
options: {name: connect_four, depth: 2}
learning: {from: self_play, lambda: 0.3}
budget: {games: 2000}
yardsticks: {players: []}  # OpenSpiel's mcts is too slow to meet often.
