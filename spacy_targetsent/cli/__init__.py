"""The `targetsent` command. Each command imports what it needs when it runs."""
