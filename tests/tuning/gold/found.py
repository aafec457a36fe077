"""Short views of a reading, to compare with what a test expects."""


def labels(reading):
    return [label for document in reading.documents for label in document.labels]


def links(reading):
    return [(label.mention, label.entity) for label in labels(reading)]


def spans(reading):
    return [(label.start, label.end) for label in labels(reading)]


def notes(reading):
    return "\n".join(f"{problem.place}: {problem.message}" for problem in reading.problems)
