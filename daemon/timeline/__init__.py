"""What holds when, and what was done: both are worked out from the frames of the statements that stand."""
