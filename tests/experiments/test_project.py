"""project.yml agrees with the command line, the docs and the files that it names."""

import json
import shlex
import shutil
from collections import Counter
from pathlib import Path

import pytest
import spacy
import typer
from packaging.requirements import Requirement
from spacy.cli._util import app as spacy_app
from spacy.cli.package import package
from weasel.util import load_project_config

from experiments.cli.main import app as experiments
from experiments.pages import block_names
from experiments.provenance import SOURCES, fingerprint
from spacy_targetsent.cli.main import app, dev

DEV = ["python", "-m", "spacy_targetsent", "dev"]
EXPERIMENTS = ["python", "-m", "experiments"]
SOURCE = "runs/source.sha256"


@pytest.fixture(scope="module")
def project(root, tmp_path_factory):
    # Loading validates the file, and makes its folders beside it.
    folder = tmp_path_factory.mktemp("project")
    shutil.copy(root / "project.yml", folder)
    return load_project_config(folder)


@pytest.fixture(scope="module")
def workflows(project):
    steps = {step["name"]: step for step in project["commands"]}
    return {name: [steps[n] for n in names] for name, names in project["workflows"].items()}


def scripts(steps):
    return [shlex.split(line) for step in steps for line in step["script"]]


def parse(commands, name, *arguments):
    """The values of a command's parameters."""
    return (
        typer.main.get_command(commands).commands[name].make_context(name, list(arguments)).params
    )


def test_every_step_is_in_a_workflow(project, workflows):
    assert list(workflows) == ["all", "full", "large", "release"]
    used = {step["name"] for steps in workflows.values() for step in steps}
    assert sorted(used) == sorted(step["name"] for step in project["commands"])


def test_every_command_parses(project, root, tmp_path, monkeypatch):
    # Parsing checks that inputs exist.
    monkeypatch.chdir(tmp_path)
    inputs = ["docs", "runs/package", "runs/tables/all", "runs/tables/full", "runs/tables/large"]
    inputs += ["runs/corpus/mitchell-en/test.spacy"]
    for path in map(Path, inputs + [p for s in project["commands"] for p in s.get("deps", [])]):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch() if path.suffix else path.mkdir(exist_ok=True)
    for words in scripts(project["commands"]):
        if words[:4] == DEV:
            parse(dev, *words[4:])
        elif words[:3] == DEV[:3]:
            parse(app, *words[3:])
        elif words[:3] == EXPERIMENTS:
            values = parse(experiments, *words[3:])
            if words[3] == "record":
                parse(experiments, *values["command"])
        elif words[:3] == ["python", "-m", "spacy"]:
            parse(spacy_app, *words[3:])
        elif words[:2] == ["python", "-c"]:
            compile(words[2], "project.yml", "exec")
        else:
            assert (root / words[1]).is_file()


def test_a_step_depends_only_on_the_clone_and_on_earlier_steps(workflows, root):
    for steps in workflows.values():
        made = set()
        for step in steps:
            for path in map(Path, step.get("deps", [])):
                if path.parts[0] in ("data", "runs"):
                    assert made & {path, *path.parents}, (step["name"], path)
                else:
                    assert (root / path).exists()
                    assert not list((root / path).rglob("*.py")), f"Depend on {SOURCE} instead."
            made |= set(map(Path, step.get("outputs", [])))
            assert step.get("outputs") or step["no_skip"]


def test_each_block_of_the_docs_is_written_by_one_step(workflows, root):
    written = Counter()
    for name in ("all", "full", "large"):
        *steps, last = workflows[name]
        assert scripts([last]) == [[*EXPERIMENTS, "publish", f"runs/tables/{name}", "docs"]]
        for step in steps:
            for workflow, path, *_ in (w[4:] for w in scripts([step]) if w[3:4] == ["record"]):
                assert (workflow, Path(path).parent) == (name, Path("runs/tables", name))
                assert path in step["outputs"]
                written[Path(path).stem] += 1
    pages = [page.read_text("utf-8") for page in root.glob("docs/**/*.md")]
    assert Counter(name for page in pages for name in block_names(page)) == written
    assert set(written.values()) == {1}


def test_no_step_is_skipped_after_a_change_to_any_source(project, root):
    assert set(SOURCES) == {path.parent for path in root.glob("*/__init__.py")}
    for step in project["commands"]:
        # What `fetch` writes is fixed by the hashes in its list.
        if not step.get("no_skip") and step["name"] != "fetch":
            assert SOURCE in step["deps"], step["name"]


def test_the_fingerprint_follows_source_and_weights_but_not_byte_code(tmp_path):
    def is_changed_by(name):
        before = fingerprint([tmp_path])
        (tmp_path / name).write_text("changed")
        return fingerprint([tmp_path]) != before

    (tmp_path / "neural" / "__pycache__").mkdir(parents=True)
    assert not is_changed_by("neural/__pycache__/a.pyc")
    assert is_changed_by("neural/heads.npz")
    assert is_changed_by("labels.py")


def test_a_packaged_pipeline_never_sends_pip_to_look_for_this_project(root, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("target_matcher")
    nlp.to_disk(tmp_path / "pipeline")
    meta = root / "configs" / "package-meta.json"
    package(tmp_path / "pipeline", tmp_path, meta, create_sdist=False, require_parent=True)
    written = json.loads((tmp_path / "en_target_tagger-0.1.0" / "meta.json").read_text())
    requirements = map(Requirement, written["requirements"])
    assert [r.name for r in requirements if not r.marker or r.marker.evaluate()] == ["spacy"]
