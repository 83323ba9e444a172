"""The journal, which is the truth: its records, views, erasure, export and backups, and the writer."""
