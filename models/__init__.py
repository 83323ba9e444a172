"""The model catalogue, and what fetches and prepares its entries."""


class ModelError(Exception):
    """A model is missing or can't be had. The message is for the owner."""
