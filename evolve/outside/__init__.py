"""Games that outside programs play: any script, UCI chess engines and GTP Go engines."""
