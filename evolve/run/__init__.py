"""A run and its folder: starting, saving, resuming, plotting and exporting."""
