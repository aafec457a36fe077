"""What goes wrong in the scripts of a page in the browser."""

# htmx logs both when a newer request replaces one that is under way, as the forms ask it to.
# A request that fails is also logged as htmx:sendError or htmx:responseError.
ABORTED = ("htmx:afterRequest", "htmx:sendAbort")


def script_errors(page):
    """A list that grows whenever a script fails, or is stopped by the security policy."""
    errors = []

    def note_if_error(line):
        # htmx may add the request's target after the event's name.
        if line.type == "error" and not line.text.startswith(ABORTED):
            errors.append(f"{page.url}: {line.text}")

    page.on("console", note_if_error)
    page.on("pageerror", lambda error: errors.append(f"{page.url}: {error}"))
    return errors
