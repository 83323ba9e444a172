"""Finding memories: by their words, their sounds, their meaning and their place in the graph."""
