from wordle_pipeline.wordlists.lists import Role

__all__ = ["Role"]
