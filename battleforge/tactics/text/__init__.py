"""Designs and matches described in words."""
