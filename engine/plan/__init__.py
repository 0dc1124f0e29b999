"""A request becomes a plan: the operation, the documents meant, and the question made to stand alone."""
