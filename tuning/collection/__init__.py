"""Reads collections of unlabelled texts, and writes them out with their annotations."""
