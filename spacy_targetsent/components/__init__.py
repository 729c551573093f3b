"""The pipeline components, one a module. `spacy_targetsent_factories` makes them."""
