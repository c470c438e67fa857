# This job learns the nine weights of a Tetris player from zero, in about a minute of one core.
game: tetris.py:Tetris
name: tetris
budget: {games: 3900}
