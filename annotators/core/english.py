"""Numbers and capitals in sentences."""


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves "micro F1" its other capital."""
    return text[:1].upper() + text[1:]


def counted(number: int, one: str, many: str = "") -> str:
    """As in "1 text" and "1,200 texts". Give `many` where adding an s is not enough:
    `counted(n, "text is", "texts are")`."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"
