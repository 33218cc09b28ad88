"""One writer per format, all fed by the same outline."""
