"""Times and recurrences, apart from the words of any language."""
