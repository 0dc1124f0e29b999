"""The chat model, run by llama.cpp."""
