"""Processes each table when it is due: automatic moves, results and synchronization."""
