"""One module for each kind of file. Each gives what a person would see in it."""
