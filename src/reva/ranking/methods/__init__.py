"""The ranking methods, one module a method or family."""
