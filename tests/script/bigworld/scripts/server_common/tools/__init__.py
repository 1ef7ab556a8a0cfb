"""A package that both sides have."""
