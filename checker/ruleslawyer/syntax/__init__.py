"""From the text of a rules file to a tree with source spans."""
