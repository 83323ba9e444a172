"""What an utterance means: the intent model reads it once, and code turns its slots into values."""
