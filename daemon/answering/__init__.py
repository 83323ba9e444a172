"""Answers a question from memory, in stages: retrieve, score, resolve, render. `answerer` runs them."""
