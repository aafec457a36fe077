"""Which annotators are ahead, and which cannot be told apart. docs/comparing.md has the method."""
