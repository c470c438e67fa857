"""Go. Its folders are layers (see docs/architecture.md), and the modules beside them are the ways in."""
