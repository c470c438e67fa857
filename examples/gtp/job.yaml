# Tunes GNU Go (Debian: apt install gnugo) through a template, from reading depths that are far too short.
# {name} stands for a gene's value, and {seed} for a number from the game's seed.
game: gtp
name: gnugo
options:
  command: >-
    gnugo --mode gtp --level 1 --chinese-rules --capture-all-dead --never-resign --seed {seed}
    --depth {depth} --branch-depth {branch_depth} --owl-node-limit {owl_nodes}
  size: 7
  komi: 8.5
generations: 8
optimizer: {kind: twins, population: 16, step: 0.8}
tournament: {rounds: 1}
yardsticks: {every: 100, pairs: 2}
playoff: {finalists: 0, past_champions: 0, pairs: 10, verdict_pairs: 40}

genes:
  depth: {low: 0, high: 16, default: 0, step: 2, kind: integer, meaning: how deep it reads captures}
  branch_depth: {low: 0, high: 13, default: 0, step: 2, kind: integer, meaning: how deep that reading branches}
  owl_nodes: {low: 1, high: 200, default: 1, step: 10, kind: integer, meaning: positions that it reads for life and death}
