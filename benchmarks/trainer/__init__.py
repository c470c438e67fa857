"""What the trainer itself takes, in time and in memory."""
