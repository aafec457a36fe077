"""Files that are one text each: plain text, Word and PDF."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree

from annotators.core.errors import UserError
from tuning.gold import limits
from tuning.gold.files import File
from tuning.gold.formats.unread import kind_of

PLAIN = ("", ".txt", ".text", ".md")
# None of these is an archive of texts, though some are zip files.
SUFFIXES = (*PLAIN[1:], ".pdf", ".docx", ".doc", ".odt", ".pptx", ".epub", ".pages")
LARGEST_WORD_TEXT = 100 * limits.MB
# The elements of a Word file that separate words, and the character for each.
_SPACING = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Elements to skip: tab stops, moved or deleted text, and the second copy of a text box.
_UNSEEN = {"pPr", "moveFrom", "del", "Fallback"}


def text_of(file: File) -> str:
    """Raises a UserError that says why the file gives no text."""
    if file.damage:
        raise UserError(file.damage)
    with file.open() as stream:
        is_pdf = stream.read(5) == b"%PDF-"
    if is_pdf or file.suffix == ".pdf":
        return _pdf(file)
    if file.suffix == ".docx":
        return _word(file)
    if file.suffix in PLAIN and (file.head or not file.size or _is_blank(file)):
        return file.text()
    kind = f"It seems to be {found.what}. " if (found := kind_of(file)) else ""
    raise UserError(f"PTA cannot read this file. {kind}Save it as .docx, .pdf or .txt.")


def _is_blank(file: File) -> bool:
    return bool(file.encoding) and not file.text().strip()


def _pdf(file: File) -> str:
    import pypdfium2

    try:
        with file.open() as stream, pypdfium2.PdfDocument(stream) as document:
            pages = [page.get_textpage().get_text_bounded() for page in document]
    except pypdfium2.PdfiumError as error:
        raise UserError("This PDF cannot be opened: it is damaged or has a password.") from error
    # PDFium writes these two for a hyphen that splits a word at the end of a line.
    text = "\n\n".join(pages).replace("\r\n", "\n").replace("\x02", "").replace("\ufffe", "")
    if not text.strip():
        raise UserError("This PDF has no text. If it is a scan, run text recognition (OCR) on it.")
    return text.strip()


def _word(file: File) -> str:
    try:
        with file.open() as stream, zipfile.ZipFile(stream) as archive:
            body = _main_part(archive)
            if body.file_size > LARGEST_WORD_TEXT:
                raise UserError("This Word file is too large. Split it, or save it as .txt.")
            return "".join(_words(ElementTree.fromstring(archive.read(body)))).strip()
    except (
        *(zipfile.BadZipFile, zlib.error, ParseError),
        *(EOFError, LookupError, ValueError, RuntimeError),
    ) as error:
        cause = "This Word file cannot be opened: it is damaged or has a password."
        raise UserError(cause) from error


def _main_part(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    """Word for the web calls it document2.xml."""
    names = (name for name in archive.namelist() if re.fullmatch(r"word/document\d*\.xml", name))
    return archive.getinfo(min(names))


def _words(element: Element) -> Iterator[str]:
    """The libraries change the text: python-docx drops tracked insertions, mammoth drops line
    breaks and fields, and docx2python repeats text boxes and adds markup."""
    name = element.tag.rpartition("}")[2]
    if name in _UNSEEN or (name == "r" and _is_hidden(element)):
        return
    yield (element.text or "") if name == "t" else _SPACING.get(name, "")
    for child in element:
        yield from _words(child)
    if name == "p":
        # With an empty line, no annotator takes a heading and the next words for one phrase.
        yield "\n\n"


def _is_hidden(run: Element) -> bool:
    mark = run.find("{*}rPr/{*}vanish")
    return mark is not None and {"0", "false", "off"}.isdisjoint(mark.attrib.values())
