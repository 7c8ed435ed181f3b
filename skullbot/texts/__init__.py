"""Translated sentences that both front ends use. They contain no markup.

A `names` parameter holds each seat's name, already escaped for the front end.
"""
