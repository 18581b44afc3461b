"""Word lists: bytes are decoded to text, parsed to entries and normalised to words."""
