"""The layer: its values, and its file."""
