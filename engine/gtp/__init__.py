"""The Go Text Protocol, version 2, for any game: an engine's side and a referee's."""
