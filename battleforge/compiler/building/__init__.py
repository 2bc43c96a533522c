"""All that touches numba and its private API."""
