"""The journal, which is the truth, and everything that is derived from it."""
