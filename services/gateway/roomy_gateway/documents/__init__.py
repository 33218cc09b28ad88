"""Files in and out: readers, the search for chapters and scenes, and writers. No database and no HTTP."""
