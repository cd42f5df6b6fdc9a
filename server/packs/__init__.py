"""Question packs as files: the built-in ones, reading people's own, and writing them out again."""
