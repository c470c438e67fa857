# A game in Python. Every key that is left out takes its default.
game: connect_four.py:ConnectFour
name: connect-four
generations: 40
optimizer: {kind: ga, population: 128}
