"""Whether a run's ratings tell the truth."""
