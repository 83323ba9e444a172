"""`scripts/install`. It runs before any environment exists, so it uses the standard library alone."""
