"""Tables of rows and columns: CSV, workbooks and JSON, read and written."""
