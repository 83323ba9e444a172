"""Mynah. Nothing in these modules is public: see docs/reference.md for what is."""
