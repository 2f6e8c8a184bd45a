"""The notations that people use within one cell."""
