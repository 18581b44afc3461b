"""Datasets on disk: immutable builds behind one pointer."""
