"""Results of the Editorial Assistant."""
