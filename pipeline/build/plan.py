"""What a build is to make, worked out and checked before anything is written."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, get_args

from wordle_pipeline.build import fingerprint as hashes
from wordle_pipeline.build.frequencies import check_language
from wordle_pipeline.build.options import BuildOptions
from wordle_pipeline.errors import InputError, first_few
from wordle_pipeline.schema import Extra
from wordle_pipeline.store.layout import Store, find_store
from wordle_pipeline.store.manifest import FORMAT_VERSION, Shape, shape_of
from wordle_pipeline.vocabulary import Mode, checked
from wordle_pipeline.wordlists.lists import WordLists, digest
from wordle_pipeline.wordlists.read import load_lists

# The step that makes the tables that every build has. The other steps are the extras.
SCORES = "scores"


@dataclass(frozen=True)
class Plan:
    options: BuildOptions
    store: Store
    lists: WordLists
    # The `inputs` of the manifest.
    inputs: dict[str, Any]
    # For each step, a hash of all that its files depend on. Equal keys mean equal files.
    keys: dict[str, str]

    @property
    def fingerprint(self) -> str:
        return hashes.fingerprint(self.keys, hashes.catalog_code(), FORMAT_VERSION)

    @property
    def shape(self) -> Shape:
        return shape_of(self.inputs)


def make_plan(options: BuildOptions) -> Plan:
    name = options.name if options.name is not None else options.bundled or "custom"
    store = find_store(name, options.artifacts)
    extras = _extras(options)
    if options.max_guesses < 1 or (options.workers is not None and options.workers < 1):
        raise InputError("--max-guesses and --workers must be at least 1.")
    modes = sorted({checked(mode, Mode, "mode") for mode in options.modes}) or ["normal"]
    lists = load_lists(options)
    openers = sorted(set(map(lists.spelling.word, options.openers)))
    check_openers(openers, lists.guesses)
    if "strategies" in extras:
        check_playable(lists.guesses, lists.solutions)
    language = options.language or lists.spelling.locale or "en"

    words = {
        "guesses": {"count": len(lists.guesses), "sha256": digest(lists.guesses)},
        "solutions": {"count": len(lists.solutions), "sha256": digest(lists.solutions)},
        "word_length": lists.word_length,
        "weighted": lists.weights is not None,
        "spelling": asdict(lists.spelling),
    }
    keys = {SCORES: hashes.fingerprint(words, lists.weights, hashes.scoring_code())}
    for extra in extras:
        facts: list[object] = [keys[SCORES], extra]
        if extra == "frequencies":
            facts += [language, check_language(language)]
        else:
            facts += [hashes.search_code(), openers if extra != "pairs" else None]
        if extra == "strategies":
            facts += [modes, options.max_guesses]
        keys[extra] = hashes.fingerprint(*facts)

    choices = {"openers": openers, "modes": modes, "max_guesses": options.max_guesses}
    inputs = {"lists": options.bundled, **words, "with": extras, "language": language, **choices}
    return Plan(options, store, lists, inputs | {"arguments": options.arguments()}, keys)


def check_openers(openers: Iterable[str], guesses: Iterable[str]) -> None:
    if unknown := sorted(set(openers) - set(guesses)):
        named = first_few([repr(word) for word in unknown])
        raise InputError(
            f"An opener must be a guess in this dataset. Check the spelling of {named}."
        )


def check_playable(guesses: Iterable[str], solutions: Iterable[str]) -> None:
    if missing := sorted(set(solutions) - set(guesses)):
        raise InputError(
            f"No game can end on {first_few(missing)}, as those solutions are not guesses. "
            "Build without --exact-guesses to play strategies."
        )


def _extras(options: BuildOptions) -> list[str]:
    known = get_args(Extra)
    for extra in options.extras:
        if extra not in (*known, "all"):
            raise InputError(f"Unknown --with {extra!r}. Choose from {', '.join(known)}, all.")
    return [extra for extra in known if extra in options.extras or "all" in options.extras]
