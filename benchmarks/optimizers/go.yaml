# The problem of benchmarks.optimizers.go: the 198 features of 9x9 Go, from zero.
game: go
options: {size: 9}
genes:
  "pattern_*": {frozen: true}
