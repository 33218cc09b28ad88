"""The checks of `roomy doctor`. No finding holds a key or a password."""
