"""Pictures as plain shapes, and the painters that make stills of them."""
