"""The card table, and the studio for encounters."""
