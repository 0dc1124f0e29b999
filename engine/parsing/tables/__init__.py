"""Pages to tables with typed columns: where each begins and ends, its groups, and which rows only sum up others."""
