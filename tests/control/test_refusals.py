"""Bad input is refused in a plain sentence."""

import pytest
from pydantic import ValidationError

from daemon.cli.chat import ChatLine
from daemon.control import explain
from daemon.control.session import Session
from daemon.errors import MynahError


@pytest.mark.parametrize(
    ("line", "sentence"),
    [
        (b"{say", "That is not valid JSON."),
        (b'{"say": "the key', "That is empty, or is JSON that ends too soon."),
        (b"[1]", "That should be a JSON object."),
        (b'{"say": 7}', "“say” should be text."),
        (b'{"sya": "a"}', "“sya” is not known."),
        (b"{}", 'A request needs exactly one of "say", "audio" and "settle".'),
        (b'{"say": "a", "at": "0001-01-01"}', "“at”: the year should be from 1900 to 8999."),
    ],
)
def test_a_bad_line(line, sentence):
    with pytest.raises(ValidationError) as invalid:
        ChatLine.model_validate_json(line)
    assert explain(invalid.value) == sentence


def test_a_bad_argument_is_never_called_by_its_number(app):
    with pytest.raises(MynahError, match=r"^\D+ is longer than the limit of 200 characters\.$"):
        Session(app).add_item("shopping", "a" * 201)
    with pytest.raises(MynahError, match=r"^\D+ is empty\.$"):
        Session(app).add_item("shopping", " ")
