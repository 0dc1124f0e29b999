"""Understand, recall, fuse, rerank."""
