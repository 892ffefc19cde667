"""Files in which each record is a text of its own: tables and JSON Lines."""
