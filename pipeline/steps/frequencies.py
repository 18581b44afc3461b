"""`word_frequencies`: how common each word is, from the optional `wordfreq` package."""

from collections.abc import Mapping
from dataclasses import dataclass

from wordle_pipeline.base.errors import InputError, WordleError
from wordle_pipeline.base.files import fingerprint
from wordle_pipeline.base.options import option
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.schema import Column, Table
from wordle_pipeline.base.vocabulary import COMMON_ZIPF
from wordle_pipeline.sql import Audit
from wordle_pipeline.steps.columns import WORD
from wordle_pipeline.steps.step import Step, Work
from wordle_pipeline.store.manifest import Parameters
from wordle_pipeline.wordlists.lists import WordLists

# By langcodes' measure, Croatian is 9 from Serbo-Croatian, and Welsh is 20 or more from English.
SAME_LANGUAGE = 15


TABLES = {
    "word_frequencies": Table(
        "One row for each word: how common it is, according to the wordfreq package.",
        {
            "word": WORD,
            "zipf": Column(
                "DOUBLE", "log10 of its uses in a billion words: 3 is once a million, 0 is unseen."
            ),
        },
    ),
}


@dataclass(frozen=True, kw_only=True)
class Options:
    language: str | None = option(
        None,
        "The language for frequencies: --locale's, or en.",
        "CODE",
        settle=lambda code, lists: code or lists.spelling.locale or "en",
    )


def facts(options: Options, lists: WordLists) -> Parameters:
    from importlib.metadata import version

    language = _language(str(options.language))
    spellings = {"spellings": fingerprint(lists.spellings())} if lists.unfolded else {}
    return {"language": language, "wordfreq": version("wordfreq"), **spellings}


def _language(code: str) -> str:
    """wordfreq's name for a language. Left to itself, it would answer for Welsh from English."""
    try:
        import langcodes
        import wordfreq
    except ImportError:
        raise WordleError(
            "--with frequencies needs the `frequencies` extra. Run: pip install wordfreq"
        ) from None
    languages = sorted(wordfreq.available_languages())
    if langcodes.tag_is_valid(code):
        nearest, distance = langcodes.closest_match(code, languages, max_distance=60)
        if distance < SAME_LANGUAGE or nearest == langcodes.get(code).language != "und":
            return nearest
    raise InputError(f"wordfreq has no --language {code!r}. It has {', '.join(languages)}.")


def make(work: Work[Options], _: None) -> None:
    from wordfreq import zipf_frequency

    language = str(work.options.language)
    try:
        # Where folds make one word of several, as of côte and cote, the commonest counts.
        zipf = {
            word: max(zipf_frequency(spelling, language) for spelling in spellings)
            for word, spellings in work.lists.spellings().items()
        }
    except ImportError as error:
        raise WordleError(
            f"wordfreq needs {error.name} for {language!r}. Run: pip install 'wordfreq[cjk]'"
        ) from None
    _report_doubts(work.lists, zipf, language)
    work.write("word_frequencies", list(zipf.items()))


def _report_doubts(lists: WordLists, zipf: Mapping[str, float], language: str) -> None:
    if lists.spelling.fold and not lists.unfolded:
        notice(
            "This build did not keep its words' spellings from before folding, so accented words "
            "will seem rare. Run `wordle build --with frequencies` again from the lists."
        )
    # The wrong language knows many words, as names or loans, but few of them are common in it.
    known = sum(zipf[word] > 0 for word in lists.solutions)
    common = sum(zipf[word] >= COMMON_ZIPF for word in lists.solutions)
    if 2 * common < len(lists.solutions):
        notice(
            f"Of {len(lists.solutions):,} solutions, {known:,} are known in the language "
            f"{language!r}, and only {common:,} are common. For another language, pass --language."
        )


STEP = Step(
    options=Options,
    facts=facts,
    tables=TABLES,
    make=make,
    audits=(Audit("word_frequencies", "frequencies_cover_words"),),
)
