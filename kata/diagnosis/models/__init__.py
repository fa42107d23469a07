"""The rules about any scikit-learn model. They are offered as a topic's are, and only in a run that uses it."""

from kata.diagnosis.models import exceptions, fits

EXCEPTION_RULES, RESULT_RULES, import_line = exceptions.RULES, [fits.what_the_code_did], exceptions.import_line
