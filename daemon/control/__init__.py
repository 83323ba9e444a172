"""What commands and the page can ask of a home, in its owner's process or through its socket."""

from pydantic import ValidationError
from pydantic_core import ErrorDetails

NOT_JSON = "That is not valid JSON."
# By a word of the parser's complaint.
JSON_FAULTS = {
    "EOF": "That is empty, or is JSON that ends too soon.",
    "recursion": "That JSON is nested too deeply.",
    "unicode": "That is not text in UTF-8.",
    "escape": "That JSON has a broken escape.",
}
NOT_AN_OBJECT = "That should be a JSON object."
WRONG_KIND = "{0} is not of the right kind."
# By a part of the name of pydantic's error. The first blank is what is wrong, and the second is its limit.
PROBLEMS = {
    "too_long": "{0} is longer than the limit of {1} characters.",
    "too_short": "{0} is empty.",
    "missing": "{0} is missing.",
    "unexpected": "{0} is not known.",
    "extra": "{0} is not known.",
    "greater_than_equal": "{0} should be at least {1}.",
    "greater_than": "{0} should be more than {1}.",
    "less_than_equal": "{0} should be at most {1}.",
    "literal": "{0} should be {1}.",
    "enum": "{0} should be {1}.",
    "bool": "{0} should be yes or no.",
    "int_": "{0} should be a whole number.",
    "float": "{0} should be a number.",
    "string": "{0} should be text.",
    "uuid": "{0} should be a whole id.",
}
UNNAMED = "What was given"


def explain(invalid: ValidationError) -> str:
    """The first thing that is wrong, as a plain sentence that does not repeat the input."""
    error = invalid.errors()[0]
    names = [part for part in error["loc"] if isinstance(part, str)]  # a number is only a place in a call or a list
    subject = f"“{'.'.join(names)}”" if names else UNNAMED
    if error["type"] == "value_error":  # it is in Mynah's own words
        cause = str(error["ctx"]["error"])
        return f"{subject}: {cause}." if names else f"{cause[:1].upper()}{cause[1:]}."
    if error["type"] == "json_invalid":
        return next((words for part, words in JSON_FAULTS.items() if part in error["msg"]), NOT_JSON)
    if error["type"] == "model_type" and not names:
        return NOT_AN_OBJECT
    problem = next((words for part, words in PROBLEMS.items() if part in error["type"]), WRONG_KIND)
    return problem.format(subject, _limit(error))


def _limit(error: ErrorDetails) -> object:
    context = error.get("ctx", {})
    return next((context[name] for name in ("max_length", "ge", "gt", "le", "expected") if name in context), "")
