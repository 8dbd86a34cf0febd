"""A document as HTML, PDF or Markdown. Each writer is the one place where its format is escaped."""
