"""From the rows of tables to the records of a term."""
