"""The ways in for other assistants. Each is thin, and calls the same session's methods as the page."""
