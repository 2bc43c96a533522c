"""Forms, made from the file models and their hints."""
