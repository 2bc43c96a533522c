"""What a list costs, whether it is valid, and how it is deployed."""
