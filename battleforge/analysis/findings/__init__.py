"""What a report asks of a design, and which answers it tells."""
