"""Add sources to an archive, and settle the games that may be there already."""
