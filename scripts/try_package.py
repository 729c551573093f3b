"""Install a pipeline's wheel in a temporary folder, then load it by name and run it."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy

wheel = Path(sys.argv[1])
with TemporaryDirectory() as folder:
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps"]
    subprocess.run([*install, "--target", folder, wheel], check=True)
    sys.path.insert(0, folder)
    nlp = spacy.load(wheel.name.split("-")[0])
    doc = nlp("I love Taylor Swift")
    print(f"{wheel.name} loads and finds", [(ent.text, ent._.sentiment) for ent in doc.ents])
