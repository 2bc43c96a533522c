"""Turns a simulator's functions into machine code, caches that, and calls it. It knows no game.

Only `building` imports numba, and it runs in a process of its own.
"""
