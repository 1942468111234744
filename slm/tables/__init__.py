"""Tables: the bundled ones, and the one place where a table becomes arrays."""
