"""`make bench`: this project beside `grind`, `native_decide` and plain sympy, on the same layers."""
