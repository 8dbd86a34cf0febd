"""The manual. It ships with the package, since `explain` prints from it."""
