"""The view of a fight, and the studio for encounters."""
