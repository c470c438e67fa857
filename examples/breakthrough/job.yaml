# A TurnGame that learns from the positions of its own games.
game: breakthrough.py:Breakthrough
name: breakthrough
learning: {from: self_play}
generations: 16
tournament: {rounds: 4}

# Games with a search are slow, so the run measures itself on few of them.
yardsticks: {players: ["counter.json,ties=seeded"], every: 10, pairs: 5}
playoff: {finalists: 1, past_champions: 0, pairs: 5, verdict_pairs: 25}
