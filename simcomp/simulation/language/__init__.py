"""Rules or a table → sentences with meanings → prefix tree."""
