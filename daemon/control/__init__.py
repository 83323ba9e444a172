"""What commands and the page can ask of a home, in its owner's process or through its socket."""

from pydantic import ValidationError


def explain(invalid: ValidationError) -> str:
    """What is wrong and where, without repeating the input."""
    problems = (
        (".".join(map(str, error["loc"])), error["msg"].removeprefix("Value error, ")) for error in invalid.errors()
    )
    return "; ".join(f"{place}: {problem}" if place else problem for place, problem in problems)
