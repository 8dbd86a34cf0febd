"""Whether two versions of the rules behave alike: two options of a reading, or a file before and after an edit.

Read `seen` and `verdicts` first. `values`, `setups` and `play` each give a verdict; `consequences` says how much a
difference matters. Nothing here is worded.
"""
