"""The second hearing: better words for what was said, the doubts that remain, and the household's own words."""
