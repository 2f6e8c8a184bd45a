"""From spreadsheet files to grids of text."""
