"""A game with its seats, options and turn timers. Pure: no I/O, and the time is a parameter."""
