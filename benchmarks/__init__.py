"""What the bot costs and how quickly it answers, measured from outside. Needs Linux's /proc."""
