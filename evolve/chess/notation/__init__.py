"""Files of chess positions and games, read a piece at a time, so that their size costs no memory."""
