"""Copies of a home on a second disk. Each is a folder with a journal and the settings, like a home."""
