"""The page for a phone or a laptop."""
