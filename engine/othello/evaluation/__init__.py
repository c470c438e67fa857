"""The evaluation: its patterns, its tables as genes, and the kernel that adds them up."""
