"""Reading what a designer typed, and wording what is said back."""
