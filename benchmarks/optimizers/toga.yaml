# Toga II at depth 2, with its six evaluation options mistuned, under the settings of examples/chess/job.yaml.
game: uci
options: {command: [toga2], depth: 2, restart: true, settings: {Hash: 4}, resign_score: 400, resign_moves: 2, max_moves: 60}
generations: 27
optimizer: {kind: twins, population: 32, step: 0.6, half_life: 20}
tournament: {rounds: 1}
yardsticks: {players: [], every: 100, pairs: 1, share: 0}
playoff: {finalists: 0, past_champions: 0, pairs: 10, verdict_pairs: 1}
genes:
  Material: {low: 0, high: 400, default: 50, step: 20}
  Piece Activity: {low: 0, high: 400, default: 200, step: 20}
  Piece Square Activity: {low: 0, high: 400, default: 30, step: 20}
  King Safety: {low: 0, high: 400, default: 200, step: 20}
  Pawn Structure: {low: 0, high: 400, default: 200, step: 20}
  Passed Pawns: {low: 0, high: 400, default: 30, step: 20}
