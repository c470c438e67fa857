"""The Go bot behind the Go Text Protocol: `engine gtp`."""
