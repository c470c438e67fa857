# This job trains a game that is written in Python. Every key that is left out takes its default.
game: connect_four.py:ConnectFour
name: connect-four
budget: {games: 10000}
