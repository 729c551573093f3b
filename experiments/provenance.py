"""What a figure came from: the source code and the machine."""

import hashlib
import platform
import re
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path

import spacy_targetsent
import spacy_targetsent_factories
from spacy_targetsent.neural.model import default_threads

SOURCES = [
    Path(file).parent
    for file in (spacy_targetsent.__file__, spacy_targetsent_factories.__file__, __file__)
]
_LIBRARIES = ("spacy", "onnxruntime", "torch")
# The instruction sets that the speed of int8 products depends on, as Linux names them.
_INSTRUCTIONS = ("avx2", "avx512f", "avx_vnni", "avx512_vnni", "amx_int8", "asimddp", "i8mm")


def fingerprint(paths: Iterable[Path]) -> str:
    """A hash of these files and of all in these folders, apart from Python's byte code."""
    digest = hashlib.sha256()
    for path in sorted(paths):
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            name = file.relative_to(path.parent)
            if not file.is_dir() and "__pycache__" not in name.parts:
                digest.update(name.as_posix().encode())
                digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


def describe_machine() -> dict[str, str]:
    cpuinfo = Path("/proc/cpuinfo")
    details = cpuinfo.read_text() if cpuinfo.exists() else ""
    model = re.search(r"^model name\s*: (.+)", details, re.MULTILINE)
    flags = set(details.split())
    versions = [f"{n} {found.version}" for n in _LIBRARIES for found in distributions(name=n)]
    return {
        "Processor": model[1] if model else platform.processor() or platform.machine(),
        "Cores used": str(default_threads()),
        "Vector instructions": ", ".join(x for x in _INSTRUCTIONS if x in flags) or "not known",
        "System": f"{platform.system()} {platform.machine()}, Python {platform.python_version()}",
        "Libraries": ", ".join(versions),
    }
