"""Games that external programs play: any script, UCI chess engines and GTP Go engines."""
