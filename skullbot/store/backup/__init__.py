"""Backups: the file format, reading a snapshot from Redis, and restoring one."""
