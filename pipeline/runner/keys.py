"""Keys: hashes of everything that can change a step's files, and of nothing else."""

from collections.abc import Mapping

from wordle_pipeline.files import fingerprint
from wordle_pipeline.schema import TABLES
from wordle_pipeline.sources import code_hash
from wordle_pipeline.steps import load_step
from wordle_pipeline.steps.step import Step
from wordle_pipeline.store.manifest import Inputs, Parameters
from wordle_pipeline.vocabulary import DECIMALS

# The code that writes any table.
WRITING_CODE = ("arrays.py", "store/tables.py", "store/connection.py", "sql/__init__.py")
# The code behind `wordle.duckdb`. A change makes a new build, but from the same tables.
CATALOG_CODE = ("schema.py", "store/catalog.py", "sql/macros/*.sql")


def word_facts(inputs: Inputs) -> object:
    return inputs.model_dump(include={"guesses", "solutions", "word_length", "spelling"})


def step_key(step: Step, inputs: Inputs, parameters: Parameters, keys: Mapping[str, str]) -> str:
    """`keys` holds those of the steps that run earlier."""
    columns = [[(n, c.type) for n, c in TABLES[table].columns.items()] for table in step.tables]
    code = code_hash([*step.code, *WRITING_CODE])
    needed = [keys[name] for name in step.needs]
    return fingerprint(step.name, word_facts(inputs), parameters, needed, columns, code, DECIMALS)


def build_fingerprint(keys: Mapping[str, str]) -> str:
    """Equal fingerprints mean that there is nothing to make, and no audit that has not been run."""
    audits = [audit.text for name in sorted(keys) for audit in load_step(name).audits]
    return fingerprint(keys, audits, code_hash(CATALOG_CODE))
