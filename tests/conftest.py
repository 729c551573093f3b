import csv
from importlib.util import find_spec
from pathlib import Path

import pytest
import spacy
from hypothesis import settings

from spacy_targetsent.cli.main import main

pytest_plugins = ["tests.fixtures.labelled", "tests.fixtures.posts"]

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


NEEDS_TORCH = Path(__file__).with_name("training")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Run only the tests without a marker.")


def pytest_configure(config):
    if config.getoption("quick"):
        config.option.markexpr = "not (torch or spark or browser or slow)"


def pytest_ignore_collect(collection_path, config):
    # These tests cannot even be listed without torch.
    if (
        collection_path == NEEDS_TORCH
        and "torch" in config.option.markexpr
        and not find_spec("torch")
    ):
        return True
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if NEEDS_TORCH in item.path.parents or "tiny_transformer" in item.fixturenames:
            item.add_marker("torch")


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parent.parent


@pytest.fixture(scope="session")
def nlp():
    """The bundled model with its defaults. Shared, so tests must not change it."""
    pipeline = spacy.blank("en")
    pipeline.add_pipe("target_sentiment")
    return pipeline


def command_line(main, capsys):
    """Run a command line; returns the exit status, standard output and standard error."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return stopped.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def targetsent(capsys):
    return command_line(main, capsys)


@pytest.fixture
def experiments(capsys):
    from experiments.cli.main import main

    return command_line(main, capsys)


@pytest.fixture(scope="session")
def write_csv():
    def write(path, rows):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return path

    return write
