"""Scoring: a plain definition, and the fast kernel that is held to it."""
