"""What the posts about one target praise and complain about."""
