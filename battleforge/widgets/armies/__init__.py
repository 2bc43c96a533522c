"""The list builder, and the editor of an army catalog."""
