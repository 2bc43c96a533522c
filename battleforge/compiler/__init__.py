"""All that touches numba's private API, its cache and the vector types. It knows no game."""
