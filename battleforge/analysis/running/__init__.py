"""Getting matches played: on threads, on an executor or in the background."""
