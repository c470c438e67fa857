"""The run folder: its job, its checkpoints and its history."""
