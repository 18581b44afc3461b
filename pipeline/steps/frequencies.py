"""How common words are, by the optional `wordfreq` package and a spelling dictionary.

The step stores that as `word_frequencies`, and `weighed` turns it into weights for the solutions.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from wordle_pipeline.base.errors import InputError, WordleError
from wordle_pipeline.base.notes import notice
from wordle_pipeline.base.options import option
from wordle_pipeline.base.vocabulary import COMMON_ZIPF
from wordle_pipeline.sql import Audit
from wordle_pipeline.steps.step import Step, Work, spelling_facts
from wordle_pipeline.store.builds import Parameters
from wordle_pipeline.wordlists.lists import WordLists

# By langcodes' measure, Croatian is 9 from Serbo-Croatian, and Welsh is 20 or more from English.
SAME_LANGUAGE = 15
# wordfreq's small lists stop at Zipf 3. A word that they lack is taken to be just below that.
UNLISTED_ZIPF = 2.5
# The spelling dictionaries that come with spylls, by wordfreq's names for their languages.
DICTIONARIES = {"en": "en_US", "ru": "ru", "sv": "sv_SE"}


def _language_of(code: str | None, lists: WordLists) -> str:
    return code or lists.spelling.locale or "en"


@dataclass(frozen=True, kw_only=True)
class Options:
    language: str | None = option(
        None,
        "The language for frequencies: --locale's, or en.",
        "CODE",
        settle=_language_of,
    )


def facts(options: Options, lists: WordLists) -> Parameters:
    from importlib.metadata import version

    language = _known_language(str(options.language))
    versions = {package: version(package) for package in ("wordfreq", "spylls")}
    return {"language": language, **versions, **spelling_facts(lists)}


def make(work: Work[Options], _: None) -> None:
    lists, language = work.lists, _known_language(str(work.options.language))
    spellings, solutions = lists.spellings(), set(lists.solutions)
    is_ordinary = _test_for_ordinary_words(language)

    def is_common(word: str, zipf: float) -> bool:
        return zipf >= COMMON_ZIPF and (word in solutions or any(map(is_ordinary, spellings[word])))

    found = _zipf_of(spellings, lists, language).items()
    work.write("word_frequencies", [(word, zipf, is_common(word, zipf)) for word, zipf in found])


def _test_for_ordinary_words(language: str) -> Callable[[str], bool]:
    """wordfreq ignores case, and so counts names as words. A spelling dictionary does not."""
    if language not in DICTIONARIES:
        return lambda word: True
    from spylls.hunspell import Dictionary

    dictionary = Dictionary.from_files(DICTIONARIES[language])

    def is_ordinary(word: str) -> bool:
        # Such a word as `hogan` owes its frequency to the name, where `banks` has it from `bank`.
        is_also_a_name = dictionary.dic.homonyms(word) and dictionary.dic.homonyms(word.title())
        # A dictionary never suggests a slur, though it can spell one.
        return not is_also_a_name and bool(dictionary.lookuper(word, allow_nosuggest=False))

    return is_ordinary


STEP = Step(
    options=Options,
    facts=facts,
    make=make,
    audits=(Audit("word_frequencies", "frequencies_cover_words"),),
)


@dataclass(frozen=True, kw_only=True)
class WeightOptions:
    weight_by: Literal["frequency", "none"] | None = option(
        None, "Weigh solutions that have no weights by how common they are, or no longer."
    )


def weighed(lists: WordLists, language: str | None) -> WordLists:
    """The lists, with each solution weighted by how common it is."""
    if lists.weights is not None:
        raise InputError(
            "--weight-by is for lists with no weights, and these solutions have their own. Leave "
            "it out, or build them again with --weight-column none added, to set theirs aside."
        )
    language = _known_language(_language_of(language, lists))
    zipf = _zipf_of(lists.solutions, lists, language)
    weigh = _weight_of if _lists_rare_words(language) else _small_list_weight_of
    return replace(lists, weights=tuple(float(weigh(zipf[word])) for word in lists.solutions))


def _weight_of(zipf: float) -> int:
    """Whoever picks answers asks whether people know a word, not how often they use it.

    So the curve levels off: it is a half at a tenth of a common word's frequency.

    >>> [_weight_of(zipf) for zipf in range(6)]
    [1, 9, 50, 91, 99, 100]
    """
    return round(100 / (1 + 10 ** (COMMON_ZIPF - 1 - zipf)))


def _small_list_weight_of(zipf: float) -> int:
    """The weight in a language of which wordfreq lists only the common words.

    There, most words that people know are missing, so a missing word must keep a fair weight. The
    curve is moved up to where the data is, to be a half at the rarest word listed.

    >>> [_small_list_weight_of(zipf) for zipf in (0, 3, 3.5, 4, 5, 6)]
    [24, 50, 76, 91, 99, 100]
    """
    return _weight_of(max(zipf, UNLISTED_ZIPF) - 1)


def _known_language(code: str) -> str:
    """wordfreq's name for a language. Left to itself, it would answer for Welsh from English."""
    try:
        import langcodes
        import spylls  # noqa: F401
        import wordfreq
    except ImportError:
        raise WordleError(
            "Word frequencies need the `frequencies` extra. Run: pip install wordfreq spylls"
        ) from None
    languages = sorted(wordfreq.available_languages())
    if langcodes.tag_is_valid(code):
        nearest, distance = langcodes.closest_match(code, languages, max_distance=60)
        if distance < SAME_LANGUAGE or nearest == langcodes.get(code).language != "und":
            return nearest
    raise InputError(f"wordfreq has no --language {code!r}. It has {', '.join(languages)}.")


def _zipf_of(words: Iterable[str], lists: WordLists, language: str) -> dict[str, float]:
    """The Zipf frequency of each of these words, which must include all the solutions."""
    from wordfreq import zipf_frequency

    spellings = lists.spellings()
    try:
        # Where folds make one word of several, as of côte and cote, the commonest counts.
        zipf = {w: max(zipf_frequency(text, language) for text in spellings[w]) for w in words}
    except ImportError as error:
        raise WordleError(
            f"wordfreq needs {error.name} for {language!r}. Run: pip install 'wordfreq[cjk]'"
        ) from None
    _report_doubts(lists, zipf, language)
    return zipf


def _lists_rare_words(language: str) -> bool:
    from wordfreq import available_languages

    return language in available_languages("large")


def _report_doubts(lists: WordLists, zipf: dict[str, float], language: str) -> None:
    if lists.spelling.fold and not lists.unfolded:
        notice(
            "This build did not keep its words' spellings from before folding, so accented words "
            "will seem rare. Run the same `wordle build` again, with frequencies added to --with."
        )
    # The wrong language knows many words, as names or loans, but few of them are common in it.
    common = sum(zipf[word] >= COMMON_ZIPF for word in lists.solutions)
    total = len(lists.solutions)
    if 2 * common >= total:
        return
    if _lists_rare_words(language):
        known = sum(zipf[word] > 0 for word in lists.solutions)
        found = f"{known:,} are known in the language {language!r}, and only {common:,} are common"
    else:
        found = (
            f"only {common:,} are common in the language {language!r}. The rest may be rare or "
            "foreign, as wordfreq lists none of its rare words"
        )
    notice(f"Of {total:,} solutions, {found}. For another language, pass --language.")
