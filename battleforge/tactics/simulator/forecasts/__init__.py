"""What a designer's own rules would do, for the bots to weigh.

Formulas are tried on a spare machine, whose board is a line, and each answer is remembered by what
it read. No answer depends on which were asked before, so a seed repeats on any number of threads.
"""
