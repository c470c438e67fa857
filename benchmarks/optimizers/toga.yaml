# Toga II at depth 2, with its six evaluation options mistuned.
game: uci
options: {command: [toga2], depth: 2, restart: true, settings: {Hash: 4}, resign_score: 400, resign_moves: 2, max_moves: 60}
budget: {games: 1000}
genes:
  Material: {low: 0, high: 400, default: 50}
  Piece Activity: {low: 0, high: 400, default: 200}
  Piece Square Activity: {low: 0, high: 400, default: 30}
  King Safety: {low: 0, high: 400, default: 200}
  Pawn Structure: {low: 0, high: 400, default: 200}
  Passed Pawns: {low: 0, high: 400, default: 30}
