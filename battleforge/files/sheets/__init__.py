"""Spreadsheets: CSV files and Excel workbooks."""
