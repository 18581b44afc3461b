import pytest
from support import forks
from support.browser import chromium, dashboard
from support.processes import WORDLE
from support.words import WORDS, random_words, write_list

DATASETS = {
    # Which openers outside the best are proven on the way depends on the number of workers.
    "small": (WORDS, "--with", "all,opener-costs", "--prove", 3, "--workers", 2),
    "many": (random_words(1, 200), "--with", "pair-costs,book", "--prove", 2),
    "short": (
        [f"{first}ills" for first in "bfghk"],
        *("--with", "strategies", "--openers", "bills", "--allow-losses", "--max-guesses", 3),
    ),
    # The last word tells most of the others apart, but hard mode soon forbids it.
    "family": ([*(f"{first}ills" for first in "bfghkmpt"), "fghkm"],),
    "six": (["banana", "bandit", "candle", "handle", "mantle", "simple", "temple"],),
    "hebrew": (["שלומי", "מחברת", "תלמיד", "שולחן", "משפחה"],),
    "german": (["größe", "küche", "schön", "zwölf", "qxzzy"],),
    "weighted": ([f"{first}ills {n}" for n, first in enumerate("bfghkmpt", 1)],),
}


@pytest.fixture(scope="session")
def datasets(tmp_path_factory, everything_folder):
    folder = tmp_path_factory.mktemp("datasets")
    for name, (words, *flags) in DATASETS.items():
        listed = write_list(tmp_path_factory.mktemp(name) / "words.txt", words)
        place = ["--name", name, "--artifacts", folder]
        forks.run(WORDLE, "build", "--direct", "--solutions", listed, *place, *flags).ok()
    # The one guess that is no solution is not a common word either.
    rare = write_list(folder / "rare.txt", ["cuish"])
    lists = ["--guesses", rare, "--solutions", write_list(folder / "words.txt", WORDS)]
    extras = ["--with", "frequencies,pairs,pair-costs", "--prove", 30]
    forks.run(
        WORDLE, "build", "--direct", *lists, "--name", "rare", "--artifacts", folder, *extras
    ).ok()
    (folder / "original").symlink_to(everything_folder / "original")
    return folder


# Playwright keeps an event loop running, which must be gone before other packages' tests start.
@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def running_site(browser, datasets, tmp_path_factory):
    with dashboard(browser, datasets, tmp_path_factory.mktemp("dashboard") / "log") as site:
        yield site


@pytest.fixture
def site(running_site):
    yield running_site
    running_site.leave()
