"""The Go bot behind the Go Text Protocol, version 2."""
