"""Commands and checks for people who work on the book. They are not part of the package."""
