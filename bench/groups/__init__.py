"""The groups of tables that suite.py prints, and what they share."""
