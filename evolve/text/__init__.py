"""Text in and out: YAML with line numbers, tables, and output files."""
