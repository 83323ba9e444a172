"""Trains the adapters in `models/adapters/`. It needs torch, and is not part of the package."""
