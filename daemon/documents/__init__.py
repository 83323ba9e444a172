"""Files that the owner has fed the box. They are kept apart from facts, and answer only where no fact does."""
