game: nim.py:Nim
generations: 10
