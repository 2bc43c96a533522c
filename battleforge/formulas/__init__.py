"""The language in which designers write their own rules. It knows no game.

A game says what a place offers (`vocabulary`), and `scripts.checked` turns a text into one tree.
That tree is run in Python (`evaluation`), counted exactly (`odds`), or compiled (`machine`).
"""
