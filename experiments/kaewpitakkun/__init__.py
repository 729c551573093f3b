"""The experiments of Kaewpitakkun & Shirai 2016."""
