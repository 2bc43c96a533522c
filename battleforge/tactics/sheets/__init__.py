"""A catalog as flat tables, for workbooks and DataFrames."""
