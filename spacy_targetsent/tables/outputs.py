"""Output files that appear whole or not at all, and never in place of an input."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


def check_output(output: Path, inputs: Iterable[Path | None]) -> None:
    """Refuse an output that could not be written, before any work is done."""
    if output.is_dir():
        raise ValueError(f"The output {output} is a folder. Give the name of a file.")
    if output.exists() and any(path and path.exists() and output.samefile(path) for path in inputs):
        raise ValueError(f"The output {output} is also an input. Choose another name.")
    if not output.parent.is_dir():
        raise ValueError(f"The output's folder {output.parent} does not exist.")


def check_new_folder(output: Path) -> None:
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise ValueError(f"The output {output} already exists. Give a new or an empty folder.")


@contextmanager
def whole_file(output: Path, workspace: Path | None = None) -> Iterator[Path]:
    """A path to write to, which becomes `output` if the block succeeds."""
    with TemporaryDirectory(prefix=".targetsent-", dir=workspace or output.parent) as folder:
        unfinished = Path(folder, output.name)
        yield unfinished
        unfinished.replace(output)
