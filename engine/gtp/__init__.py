"""The Go Text Protocol, version 2: both of its sides, and the Go bot behind it."""
