"""What extraction and the Senior Editor share: many calls over a book, sized for the window and done in stages."""
