"""Learning a target from unlabelled posts (Kaewpitakkun & Shirai 2016)."""
