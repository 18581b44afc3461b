"""How common each word is, from the optional `wordfreq` package."""

from collections.abc import Iterable

from wordle_pipeline.errors import InputError, WordleError


def check_language(language: str) -> str:
    """Return the version of `wordfreq`, once it is known to cover the language."""
    from importlib.metadata import version

    try:
        import wordfreq
    except ImportError:
        raise WordleError(
            "--with frequencies needs the `frequencies` extra. Run: pip install wordfreq"
        ) from None
    # Asked for a language it lacks, wordfreq would quietly answer from a similar one.
    if language not in (languages := sorted(wordfreq.available_languages())):
        raise InputError(f"wordfreq has no --language {language!r}. It has {', '.join(languages)}.")
    return version("wordfreq")


def zipf_frequencies(words: Iterable[str], language: str) -> list[float]:
    import wordfreq

    try:
        return [wordfreq.zipf_frequency(word, language) for word in words]
    except ImportError as error:
        raise WordleError(
            f"wordfreq needs {error.name} for {language!r}. Run: pip install 'wordfreq[cjk]'"
        ) from None
