game: breakthrough.py:Breakthrough
name: breakthrough
generations: 20
optimizer: {population: 16}
