"""What the bots' commands share: their flags, their errors and their questions to a person."""
