"""The box itself: the turn's state machine, the button and the light."""
