"""The part of a client program that no SDK has a say in."""
