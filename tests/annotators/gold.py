import json

from tests.services.loopback import capitalised


def gold_lines(count=160):
    """A gold standard of the names that the loopback services are surest of."""
    lines = []
    for number in range(count):
        text = f"we met Ann{number} and Bob{number} in Town{number} by Lake{number}"
        found = capitalised(text, {})
        labels = [{"start": a, "end": b, "entity": title} for a, b, title, s in found if s > 0.4]
        lines.append(json.dumps({"text": text, "annotations": labels}))
    return "\n".join(lines)
