"""What compiled code is built from: Numba kernels and structs, and a random number generator."""
