"""Chess, as played by engines that speak the Universal Chess Interface."""
