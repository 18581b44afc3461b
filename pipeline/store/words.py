"""`words.parquet`: a build's own copy of its lists. Tasks read it in place of being sent them."""

from itertools import chain, compress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from wordle_pipeline.scoring.lexicon import Lexicon, make_lexicon
from wordle_pipeline.wordlists.lists import WordLists
from wordle_pipeline.wordlists.spelling import Spelling


def words_table(lists: WordLists) -> pa.Table:
    guesses, solutions = set(lists.guesses), set(lists.solutions)
    weights = dict(zip(lists.solutions, lists.weights or (), strict=False))
    spellings = lists.spellings()
    words = list(spellings)
    return pa.table(
        {
            "word": words,
            "letters": [list(lists.spelling.split(word)) for word in words],
            "is_guess": [word in guesses for word in words],
            "is_solution": [word in solutions for word in words],
            "weight": pa.array(map(weights.get, words), pa.float64()),
            "spellings": list(spellings.values()),
        }
    )


def stored_lists(folder: Path, spelling: Spelling) -> WordLists:
    with pq.ParquetFile(folder / "words.parquet") as file:
        table = file.read(["word", "is_guess", "is_solution", "weight"], use_threads=False)
        # Release 1.0.0 did not keep the spellings.
        is_kept = spelling.fold and "spellings" in file.schema_arrow.names
        spellings = file.read(["spellings"], use_threads=False)[0].to_pylist() if is_kept else []
    words, is_guess, is_solution, weight = table.to_pydict().values()
    guesses, solutions = tuple(compress(words, is_guess)), tuple(compress(words, is_solution))
    weights = tuple(compress(weight, is_solution))
    unfolded = tuple(sorted(chain(*spellings)))
    return WordLists(guesses, solutions, None if None in weights else weights, spelling, unfolded)


def stored_lexicon(folder: Path, spelling: Spelling, weighted: bool = True) -> Lexicon:
    lists = stored_lists(folder, spelling)
    return lexicon_of(lists if weighted else lists.unweighted())


def lexicon_of(lists: WordLists) -> Lexicon:
    return make_lexicon(lists.guesses, lists.solutions, lists.spelling.split, lists.weights)
