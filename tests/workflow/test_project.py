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

from spacy_targetsent.cli.main import dev
from spacy_targetsent.evaluation.pages import block_names
from spacy_targetsent.evaluation.provenance import package_fingerprints

DEV = ["python", "-m", "spacy_targetsent", "dev"]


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


def parse(app, name, *arguments):
    """The values of a command's parameters."""
    return typer.main.get_command(app).commands[name].make_context(name, list(arguments)).params


def test_every_step_is_in_a_workflow(project, workflows):
    assert list(workflows) == ["all", "full", "release"]
    used = {step["name"] for steps in workflows.values() for step in steps}
    assert sorted(used) == sorted(step["name"] for step in project["commands"])


def test_every_command_parses(project, root, tmp_path, monkeypatch):
    # Parsing checks that inputs exist.
    monkeypatch.chdir(tmp_path)
    inputs = ["docs", "runs/package", "runs/tables/all", "runs/tables/full"]
    inputs += ["runs/corpus/mitchell-en/test.spacy"]
    for path in map(Path, inputs + [p for s in project["commands"] for p in s.get("deps", [])]):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch() if path.suffix else path.mkdir(exist_ok=True)
    for words in scripts(project["commands"]):
        if words[:4] == DEV:
            values = parse(dev, *words[4:])
            if words[4] == "record":
                parse(dev, *values["command"])
        elif words[:3] == ["python", "-m", "spacy"]:
            parse(spacy_app, *words[3:])
        elif words[:2] == ["python", "-c"]:
            compile(words[2], "project.yml", "exec")
        else:
            assert (root / words[1]).is_file()


def test_a_step_depends_only_on_the_clone_and_on_earlier_steps(workflows, root):
    sources = {Path("runs/source", name) for name in package_fingerprints()}
    for steps in workflows.values():
        made = set()
        for step in steps:
            for path in map(Path, step.get("deps", [])):
                if path.parent == Path("runs/source"):
                    assert path in sources
                if path.parts[0] in ("data", "runs"):
                    assert made & {path, *path.parents}, (step["name"], path)
                else:
                    assert (root / path).exists()
                    assert not list((root / path).rglob("*.py")), "Depend on runs/source instead."
            made |= set(map(Path, step.get("outputs", [])))
            assert step.get("outputs") or step["no_skip"]


def test_each_block_of_the_docs_is_written_by_one_step(workflows, root):
    written = Counter()
    for name in ("all", "full"):
        *steps, last = workflows[name]
        assert scripts([last]) == [[*DEV, "publish", f"runs/tables/{name}", "docs"]]
        for step in steps:
            for workflow, path, *_ in (w[5:] for w in scripts([step]) if w[4:5] == ["record"]):
                assert (workflow, Path(path).parent) == (name, Path("runs/tables", name))
                assert path in step["outputs"]
                written[Path(path).stem] += 1
    pages = [page.read_text("utf-8") for page in root.glob("docs/*.md")]
    assert Counter(name for page in pages for name in block_names(page)) == written
    assert set(written.values()) == {1}


def test_fingerprints_follow_source_and_weights_but_not_byte_code(tmp_path):
    def changed_by(name):
        before = package_fingerprints(tmp_path)
        (tmp_path / name).write_text("changed")
        return [
            key for key, value in package_fingerprints(tmp_path).items() if value != before[key]
        ]

    for folder in ("neural", "crf"):
        (tmp_path / folder / "__pycache__").mkdir(parents=True)
        (tmp_path / folder / "__init__.py").touch()
    assert changed_by("crf/__pycache__/a.pyc") == []
    assert changed_by("crf/__init__.py") == ["crf"]
    assert changed_by("neural/heads.npz") == ["neural"]
    assert changed_by("labels.py") == ["core"]


def test_a_packaged_pipeline_never_sends_pip_to_look_for_this_project(root, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("target_matcher")
    nlp.to_disk(tmp_path / "pipeline")
    meta = root / "configs" / "package-meta.json"
    package(tmp_path / "pipeline", tmp_path, meta, create_sdist=False, require_parent=True)
    written = json.loads((tmp_path / "en_target_tagger-0.1.0" / "meta.json").read_text())
    requirements = map(Requirement, written["requirements"])
    assert [r.name for r in requirements if not r.marker or r.marker.evaluate()] == ["spacy"]
