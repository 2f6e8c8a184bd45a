"""From a grid of any shape to a table with one record in each row."""
