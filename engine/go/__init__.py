"""Go. Its folders are layers (see its README.md), and the modules beside them are the ways in."""
