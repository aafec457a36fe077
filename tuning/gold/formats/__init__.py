"""One module for each format. A file goes to the first format here that recognises it."""

from tuning.gold.formats import (
    brat,
    conll,
    doccano,
    elevant,
    iitb,
    keyword_folders,
    label_studio,
    nif,
    plain,
    prodigy,
    pta,
    ranked,
    references,
    spreadsheet,
    webanno,
    wiki_annot30,
    wikifier,
    zelda,
)

FORMATS = (
    # These take their texts from other files, before any of those can pass for something else.
    keyword_folders.FORMAT,
    brat.FORMAT,
    wikifier.FORMAT,
    iitb.FORMAT,
    wiki_annot30.COPY,
    elevant.FORMAT,
    zelda.FORMAT,
    label_studio.FORMAT,
    pta.FORMAT,
    prodigy.FORMAT,
    doccano.FORMAT,
    nif.FORMAT,
    webanno.FORMAT,
    spreadsheet.FORMAT,
    conll.FORMAT,
    wiki_annot30.ORIGINAL,
    # The last resorts.
    references.FORMAT,
    pta.OTHER_JSON,
    ranked.FORMAT,
    spreadsheet.WITHOUT_HEADER,
    plain.FORMAT,
)
