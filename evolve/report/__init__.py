"""What a run shows its user: progress, the summary, plots and the HTML report."""
