"""The prompts for telling what a request asks for."""
