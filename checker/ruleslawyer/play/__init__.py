"""Playing a scenario, by hand or at random."""
