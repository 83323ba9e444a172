"""What is due when: reminders, timers, and the calendar."""
