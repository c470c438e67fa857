# This job tunes Toga II (on Debian: apt install toga2), starting from a deliberately bad Material of 25.
# It needs the chess extra. Each gene has the name of one of the engine's UCI options.
game: uci
name: toga2
options:
  command: [toga2]
  depth: 2             # Toga ignores node limits. A fixed depth makes its games repeat.
  restart: true        # Toga's caches keep scores from earlier options, so each game gets a fresh process.
  settings: {Hash: 4}
  opening_moves: 4     # These moves are random. To use a book, add book: openings.epd or book: openings.pgn
budget: {games: 1000}

genes:
  Material: {low: 0, high: 400, default: 25, meaning: "what pieces are worth, in percent"}
  Piece Activity: {low: 0, high: 400, default: 100, meaning: "what mobility is worth, in percent"}
  King Safety: {low: 0, high: 400, default: 100, meaning: "what a sheltered king is worth, in percent"}
  Pawn Structure: {low: 0, high: 400, default: 100, meaning: "what sound pawns are worth, in percent"}
