from wordle_pipeline.wordlists.lists import bundle_with

__all__ = ["bundle_with"]
