# Tunes Toga II (Debian: apt install toga2), from a deliberately bad Material of 25.
# Needs the chess extra. The genes are the engine's own option names.
game: uci
name: toga2
options:
  command: [toga2]
  depth: 2             # Toga ignores node limits. A fixed depth makes its games repeat.
  restart: true        # Toga's caches keep scores from earlier options, so each game gets a fresh process.
  settings: {Hash: 4}
  opening_moves: 4     # Random ones. For your own, add book: openings.epd or book: openings.pgn
generations: 20
optimizer: {kind: twins, population: 32, step: 0.6, half_life: 20}
tournament: {rounds: 1}
yardsticks: {players: [], every: 10, pairs: 8}
playoff: {finalists: 0, past_champions: 0, pairs: 20, verdict_pairs: 40}

genes:
  Material: {low: 0, high: 400, default: 25, step: 20, meaning: "what pieces are worth, in percent"}
  Piece Activity: {low: 0, high: 400, default: 100, step: 20, meaning: "what mobility is worth, in percent"}
  King Safety: {low: 0, high: 400, default: 100, step: 20, meaning: "what a sheltered king is worth, in percent"}
  Pawn Structure: {low: 0, high: 400, default: 100, step: 20, meaning: "what sound pawns are worth, in percent"}
