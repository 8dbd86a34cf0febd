"""The parts of a scenario's chapter, as blocks of a document."""
