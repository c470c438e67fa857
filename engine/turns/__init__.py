"""A game from its rules and features alone: the search, the games, the learning and the bot that a TurnGame gets."""
