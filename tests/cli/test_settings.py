import re

import pytest

from daemon.errors import MynahError
from daemon.settings import keys, load_settings, variable
from tests.rig import ROOT


@pytest.fixture
def load(tmp_path):
    def load(text="", **environment):
        (tmp_path / "config.toml").write_bytes(text.encode())
        return load_settings(tmp_path / "config.toml", environment)

    return load


def test_the_environment_overrides_the_file(load):
    settings = load('[audio]\ninput = "usb"\nchimes = true', MYNAH_AUDIO_CHIMES="false", MYNAH_PINS_LED="5, 6, 13")
    assert (settings.audio.input, settings.audio.chimes, settings.pins.led) == ("usb", False, (5, 6, 13))


def test_a_file_as_notepad_saves_it(load):
    assert load("\ufeff[pins]\r\nled = 5\r\n").pins.led == (5,)


@pytest.mark.parametrize(
    ("text", "environment", "message"),
    [
        ("[audio]\nimput = 'x'", {}, "audio.imput is not a setting. Did you mean audio.input?"),
        ("chimes = false", {}, "Did you mean audio.chimes?"),
        ("[pins]\nbutton = 99", {}, "pins.button: Input should be less than or equal to 27"),
        ("[pins]\nled = [5, 6]", {}, "three pins"),
        ("[pins]\nbutton = 22", {}, "a pin of their own"),
        ("[neo4j]\nuri = 'http://x'", {}, "such as bolt://"),
        ("[audio", {}, "not valid TOML"),
        ("audio = 3", {"MYNAH_AUDIO_INPUT": "x"}, "audio: Input should be"),
        ("", {"MYNAH_LANGUAGE": "fr"}, "MYNAH_LANGUAGE: Input should be 'en'"),
        ("", {"MYNAH_AUDIO_CHIME": "no"}, "Did you mean MYNAH_AUDIO_CHIMES?"),
    ],
)
def test_a_mistake_is_named_with_what_would_be_right(load, text, environment, message):
    with pytest.raises(MynahError, match=re.escape(message)):
        load(text, **environment)


def test_every_setting_is_documented_and_has_a_variable_of_its_own():
    manual = (ROOT / "docs/settings.md").read_text()
    assert [key for key in keys() if f"`{'.'.join(key)}`" not in manual] == []
    assert len({variable(key) for key in keys()}) == len(list(keys()))
