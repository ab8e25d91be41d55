"""The part of a server program that no SDK has a say in."""
