"""Numbers in sentences."""


def counted(number: int, one: str, many: str = "") -> str:
    """As in "1 text" and "1,200 texts". Give `many` where adding an s is not enough:
    `counted(n, "text is", "texts are")`."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"
