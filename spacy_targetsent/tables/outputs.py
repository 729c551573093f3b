"""Output files that appear whole or not at all, and never in place of an input."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex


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
    """A path to write a file or a folder to, which becomes `output` if the block succeeds."""
    name, output = output.name, output.resolve()
    # Not from `tempfile`: on Windows, what is made in its private folders stays private.
    folder = (workspace or output.parent) / f".targetsent-{token_hex(6)}"
    folder.mkdir()
    try:
        yield folder / name
        if output.exists():
            shutil.copymode(output, folder / name)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    try:
        # Windows does not let a folder replace an empty one.
        if output.is_dir():
            output.rmdir()
        (folder / name).replace(output)
    except OSError as error:
        raise OSError(
            f"Cannot replace {output} ({error.strerror}). Is it open in another program? "
            f"The finished work is in {folder / name}."
        ) from error
    shutil.rmtree(folder, ignore_errors=True)


def resume_folder(output: Path) -> Path:
    """Where a long run keeps its progress toward `output`."""
    output = output.resolve()
    return output.with_name(f"{output.name}.unfinished")


@contextmanager
def resumable(output: Path) -> Iterator[Path]:
    """`resume_folder(output)`, for one run at a time. It is deleted if the block succeeds."""
    from filelock import FileLock, Timeout

    folder = resume_folder(output)
    folder.mkdir(exist_ok=True)
    lock_file = folder / "lock"
    try:
        lock = FileLock(lock_file).acquire(timeout=0)
    except Timeout:
        raise ValueError(
            f"Another run is writing {output}. Wait for it, or choose another output."
        ) from None
    with lock:
        yield folder
        for path in set(folder.iterdir()) - {lock_file}:
            (shutil.rmtree if path.is_dir() else Path.unlink)(path)
    # A new run may have moved in by now.
    with suppress(OSError):
        if set(folder.iterdir()) <= {lock_file}:
            lock_file.unlink(missing_ok=True)
            folder.rmdir()
