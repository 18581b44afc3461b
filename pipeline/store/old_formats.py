"""What earlier releases stored, turned into what this one would store. No file is ever changed.

| Format | Release | Brought |
|---|---|---|
| 1 | 1.0.0 | |
| 2 | 1.1.0 | `parameters`, `checksums`, `opener_costs`, and `spellings` in `words` |
| 3 | 1.2.0 | Objectives, and `losses` |
| 4 | 2.0.0 | Weights that count by default, `budgets`, `rank`, `is_common`, `book` and more |

The functions here go by what is missing, and not by the format's number, because `wordle add`
carries a step's tables and parameters into a newer build as they are.
"""

from typing import TYPE_CHECKING, Any

from wordle_pipeline.base.vocabulary import COMMON_ZIPF, CORE
from wordle_pipeline.search.objective import ObjectiveOptions

if TYPE_CHECKING:
    from pyarrow.parquet import ParquetFile

Json = dict[str, Any]

# The tables that a step has in every format. A build may lack any that the step gained later.
TABLES_IN_EVERY_FORMAT = {
    CORE: {"scores", "words", "buckets", "guess_stats"},
    "frequencies": {"word_frequencies"},
    "second-guesses": {"second_guesses", "two_step_stats"},
    "pairs": {"pairs"},
    "strategies": {"strategies", "strategy_games"},
}

# Private tables that no step makes now. They stay with the builds that have them.
RETIRED_TABLES = {"opener_games"}

# The columns that tables have gained, each with the SQL that stands for it where a file lacks it.
GAINED_COLUMNS = {
    "opener_costs": {
        "losses": "(case when status <> 'impossible' then 0 end)::bigint",
        "rank": "(case when best_rank = worst_rank then best_rank end)::bigint",
    },
    "word_frequencies": {"is_common": f"zipf >= {COMMON_ZIPF}"},
    "pairs": {"weighted_information": "null::double"},
    "second_guesses": {"weighted_information": "null::double"},
    "two_step_stats": {"weighted_information": "null::double"},
    "strategies": {"losses": "null::bigint"},
}

# Journals of format 2 have this cost for an opener with no tree. No plain total comes near it.
PLAIN_IMPOSSIBLE = 2**40

# Format 1 had one set of options, among the inputs. These are the ones that each step used.
_FORMAT_1_OPTIONS = {
    "frequencies": ["language"],
    "second-guesses": ["openers"],
    "strategies": ["openers", "modes", "max_guesses"],
}

# The parameters that steps have gained, each with the value that describes a table made without it.
_PLAIN_OBJECTIVE = {"weighted": False, "allow_losses": False}
_GAINED_PARAMETERS: dict[str, Json] = {
    "second-guesses": {"weighted": False},
    "pairs": {"weighted": False},
    # Format 3 could count the games by weight, but its greedy policies never chose by weight.
    "strategies": {**_PLAIN_OBJECTIVE, "policies_weighted": False},
    "opener-costs": {**_PLAIN_OBJECTIVE, "settle": [], "openers": [], "proof_version": 1},
    "pair-costs": {**_PLAIN_OBJECTIVE, "proof_version": 1},
}


def upgraded_manifest(stored: Json) -> Json:
    """A manifest with every field of today's format, and every option of each of its steps."""
    parameters = stored["parameters"] if "parameters" in stored else _format_1_parameters(stored)
    return {
        "unfinished": [],
        "budgets": {},
        **stored,
        "inputs": _upgraded_inputs(stored["inputs"]),
        "parameters": {step: _upgraded_parameters(step, own) for step, own in parameters.items()},
    }


def predates_checksums(stored: Json) -> bool:
    """Whether a manifest is from the one release that wrote no `checksums`."""
    return bool(stored["versions"]["wordle-pipeline"] == "1.0.0")


def spellings_in(words: "ParquetFile") -> list[list[str]]:
    """The column `spellings` of `words.parquet`, or no rows if the file lacks it."""
    if "spellings" not in words.schema_arrow.names:
        return []
    return list(words.read(["spellings"], use_threads=False)["spellings"].to_pylist())


def _format_1_parameters(stored: Json) -> dict[str, Json]:
    return {
        step: {name: stored["inputs"][name] for name in _FORMAT_1_OPTIONS.get(step, [])}
        for step in stored["steps"]
    }


def _upgraded_inputs(stored: Json) -> Json:
    gained = {
        "objective": _PLAIN_OBJECTIVE,
        # Weights once counted only on request, so tables without them show no wish to ignore them.
        "ignores_weights": False,
        "weight_by": "frequency" if "--weight-by" in stored["arguments"] else None,
        "past_answers": None,
    }
    return gained | stored


def _upgraded_parameters(step: str, stored: Json) -> Json:
    parameters = _GAINED_PARAMETERS.get(step, {}) | stored
    if step in ("strategies", "opener-costs") and "objective" not in stored:
        parameters["objective"] = ObjectiveOptions(max_guesses=parameters["max_guesses"]).sentence

    # These columns cannot be worked out from the others, so the audits must expect NULL in them.
    if step in ("second-guesses", "pairs") and "weighted" not in stored:
        parameters["null_columns"] = ["weighted_information"]
    if step == "strategies" and "objective" not in stored:
        parameters["null_columns"] = ["losses"]
    return parameters
