"""Output files that appear whole or not at all, and never in place of an input."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

_LOCK = "lock"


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
    """`resume_folder(output)`, for one run at a time. It stays only if there is work to resume."""
    from filelock import FileLock, Timeout

    folder = resume_folder(output)
    is_new = not folder.exists()
    folder.mkdir(exist_ok=True)
    lock = FileLock(folder / _LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise ValueError(
            f"Another run is writing {output}. Wait for it, or choose another output."
        ) from None
    is_over = False
    try:
        yield folder
        is_over = True
    except ValueError:
        # Bad input would stop the same run again.
        is_over = is_new
        raise
    finally:
        if is_over:
            for path in set(folder.iterdir()) - {folder / _LOCK}:
                (shutil.rmtree if path.is_dir() else Path.unlink)(path)
        lock.release()
        # Windows cannot delete a lock that is held, and by now a new run may have moved in.
        with suppress(OSError):
            if set(folder.iterdir()) <= {folder / _LOCK}:
                (folder / _LOCK).unlink(missing_ok=True)
                folder.rmdir()
