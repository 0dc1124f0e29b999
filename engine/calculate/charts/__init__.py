"""Questions about a chart, whose values are all of one kind and so can be picked by row, series or colour."""
