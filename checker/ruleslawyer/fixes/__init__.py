"""Rulings that would answer a finding. They are only proposals until `project.trials` has tried them."""
