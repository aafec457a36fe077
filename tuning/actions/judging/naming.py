"""One naming for the entities of a pool and of its gold standard."""

from collections.abc import Sequence

from annotators.calling.wikipedia_access import online
from annotators.knowledge.entities import Resolve
from annotators.knowledge.naming import common_naming
from tuning.gold.profile import Profile
from tuning.models.judgement import Judging


def resolver(judging: Judging, answers: Sequence[Profile]) -> Resolve:
    # The built-in linker's index knows the redirects among its own answers.
    built_in = [one.annotator() for one in judging.endpoints.all() if one.built_in]
    gold = judging.gold
    resolve = common_naming([gold.profile, *answers, *built_in], gold.language, online)
    if not (vocabulary := (judging.adds_to or gold).vocabulary):
        return resolve
    return vocabulary.in_language(gold.language).before(resolve)
