"""Puts words that have only a place on a page into the order in which a person reads them."""
