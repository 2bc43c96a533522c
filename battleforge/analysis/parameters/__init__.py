"""The numbers of a design: listing, varying and comparing them."""
