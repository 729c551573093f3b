"""The spaCy factories, one a module. spaCy finds each through an entry point."""
