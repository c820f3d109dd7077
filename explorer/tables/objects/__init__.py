"""Python data, turned into Arrow tables that are then read as files are."""
