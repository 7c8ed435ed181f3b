"""A bot with no game logic, on stock aiogram: what a move costs before any rule is applied."""
