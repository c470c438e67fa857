"""Chess engines that speak the Universal Chess Interface."""
