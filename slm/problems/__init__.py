"""Practice problems: what is given and what is right, without the wording."""
