"""The raid scene, and the studio for dungeons."""
