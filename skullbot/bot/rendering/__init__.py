"""Renders views as message text and keyboards. Pure."""
