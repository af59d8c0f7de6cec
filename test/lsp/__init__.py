"""Whole conversations with the language server."""
