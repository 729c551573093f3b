"""The measurements behind the docs' tables. project.yml runs them; they are not installed."""
