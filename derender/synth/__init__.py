"""The generator: scenes as plain data, and their rendering in AGENT's layout."""
