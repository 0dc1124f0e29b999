"""Stackroom's version, in the lowest layer so that every layer and the build can read it."""

VERSION = "0.1.0"
