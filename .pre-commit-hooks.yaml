# Neither hook takes file names: an edit to a text or to an included file can break a rules file that was not touched.
- id: ruleslawyer
  name: ruleslawyer check
  description: Finds the faults of all rules files and prose.
  entry: ruleslawyer check
  language: python
  files: (?i)(\.(rules|map|md|markdown|txt|x?html?|docx|odt|pdf|tex|typ|adoc|asciidoc|lock)|(ruleslawyer|pyproject)\.toml|ruleslawyer-baseline\.json)$
  pass_filenames: false
  require_serial: true

- id: ruleslawyer-diff
  name: ruleslawyer diff
  description: Says what the commit changes in play, and fails only on findings that it brings.
  entry: ruleslawyer diff --against HEAD
  language: python
  files: (?i)\.(rules|map|md|markdown|txt|x?html?|docx|odt|pdf|tex|typ|adoc|asciidoc|lock)$
  pass_filenames: false
  require_serial: true
  verbose: true
