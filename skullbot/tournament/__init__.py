"""Tournaments: sign-up, table splits, stages and standings. Pure."""
