"""Training and measurement of the computer players. This package is not installed with the bot."""

import gc
import os

# The matrices are small, so BLAS threads only compete with the worker processes.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Games create no reference cycles, and frequent collections over hundreds of games are slow.
gc.set_threshold(200_000)
