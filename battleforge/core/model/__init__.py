"""What every game's files are made of: documents, their fields, tweaks, targets and edits."""
