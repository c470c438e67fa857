"""Go: the rules, the static player and the contest's format."""
