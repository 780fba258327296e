"""Values as tables and lists: CSV, TSV, Excel workbooks and plain text."""
