"""Restore a column of Parquet or JSON Lines files on Ray. It needs the `ray` extra."""
