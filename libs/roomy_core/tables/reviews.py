"""Reviews by the Senior Editor."""
