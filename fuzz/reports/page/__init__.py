"""The HTML report: its template, style and script lie beside this file."""
