# A TurnGame that learns from the positions of its own games.
game: breakthrough.py:Breakthrough
name: breakthrough
learning: {from: self_play}
budget: {games: 900}
yardsticks: {players: ["counter.json,ties=seeded"]}
