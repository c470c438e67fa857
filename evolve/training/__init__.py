"""One stage of evolution: tournaments, progress measurement and the playoff. It touches no file."""
