"""A fixture for each storage format. Every later release must load all of them."""
