"""`word_frequencies`: how common each word is, from the optional `wordfreq` package."""

from dataclasses import dataclass

from wordle_pipeline.base.files import fingerprint
from wordle_pipeline.base.options import option
from wordle_pipeline.sql import Audit
from wordle_pipeline.steps.frequencies.weights import known_language, language_of, zipf_of
from wordle_pipeline.steps.step import Step, Work
from wordle_pipeline.store.manifest import Parameters
from wordle_pipeline.wordlists.lists import WordLists


@dataclass(frozen=True, kw_only=True)
class Options:
    language: str | None = option(
        None,
        "The language for frequencies: --locale's, or en.",
        "CODE",
        settle=language_of,
    )


def facts(options: Options, lists: WordLists) -> Parameters:
    from importlib.metadata import version

    language = known_language(str(options.language))
    spellings = {"spellings": fingerprint(lists.spellings())} if lists.unfolded else {}
    return {"language": language, "wordfreq": version("wordfreq"), **spellings}


def make(work: Work[Options], _: None) -> None:
    zipf = zipf_of(work.lists.spellings(), work.lists, str(work.options.language))
    work.write("word_frequencies", list(zipf.items()))


STEP = Step(
    options=Options,
    facts=facts,
    make=make,
    audits=(Audit("word_frequencies", "frequencies_cover_words"),),
)
