"""The small models that embed, rerank, judge entailment and point to answers."""
