"""Chapter 5: decision trees."""
