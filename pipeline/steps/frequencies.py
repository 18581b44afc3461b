"""`word_frequencies`: how common each word is, from the optional `wordfreq` package."""

from importlib.metadata import version

from wordle_pipeline.errors import InputError, WordleError
from wordle_pipeline.sql import Audit
from wordle_pipeline.steps.step import Choices, Step, Work
from wordle_pipeline.store.manifest import Parameters
from wordle_pipeline.wordlists.lists import WordLists


def parameters(choices: Choices, lists: WordLists) -> Parameters:
    language = choices.language
    try:
        import wordfreq
    except ImportError:
        raise WordleError(
            "--with frequencies needs the `frequencies` extra. Run: pip install wordfreq"
        ) from None
    # Asked for a language it lacks, wordfreq would quietly answer from a similar one.
    if language not in (languages := sorted(wordfreq.available_languages())):
        raise InputError(f"wordfreq has no --language {language!r}. It has {', '.join(languages)}.")
    return {"language": language, "wordfreq": version("wordfreq")}


def make(work: Work, _: None) -> None:
    from wordfreq import zipf_frequency

    words, language = (
        sorted({*work.lists.guesses, *work.lists.solutions}),
        work.parameters["language"],
    )
    try:
        rows = [(word, zipf_frequency(word, language)) for word in words]
    except ImportError as error:
        raise WordleError(
            f"wordfreq needs {error.name} for {language!r}. Run: pip install 'wordfreq[cjk]'"
        ) from None
    work.write("word_frequencies", rows)


STEP = Step(
    name="frequencies",
    parameters=parameters,
    code=("steps/frequencies.py",),
    make=make,
    audits=(Audit("word_frequencies", "frequencies_cover_words"),),
)
