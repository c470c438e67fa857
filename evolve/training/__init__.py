"""A stage of evolution: genomes, tournaments, yardsticks and the playoff."""
