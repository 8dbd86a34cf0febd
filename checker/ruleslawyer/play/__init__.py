"""Playing a scenario one step at a time, by hand or by chance. It prints nothing."""
