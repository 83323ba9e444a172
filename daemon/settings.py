"""Typed settings, from the home's `config.toml` and the environment."""

import difflib
import logging
import pkgutil
import tomllib
from collections.abc import Iterator, Mapping
from datetime import time
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from daemon.errors import MynahError
from models.catalogue import NONE

log = logging.getLogger(__name__)

FOLDER_VARIABLES = {"MYNAH_HOME", "MYNAH_MODELS"}
NEO4J_URI = r"^$|^(bolt|neo4j)(\+s|\+ssc)?://[^/@\s]+/?$"
HTTP_URL = r"^$|^https?://[^/@\s]+(/\S*)?$"
QUIET_HOURS = r"^$|^([01]?\d|2[0-3]):[0-5]\d ?- ?([01]?\d|2[0-3]):[0-5]\d$"

Key = tuple[str, ...]
Pin = Annotated[int, Field(ge=0, le=27)]


def _as_list(value: object) -> object:
    """A list may be one bare value, or separated by commas as it must be in the environment."""
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return value if isinstance(value, list | tuple) else [value]


def _as_table(value: object) -> object:
    """In the environment, a table is `a=b,c=d`."""
    if not isinstance(value, str):
        return value
    pairs = [part.partition("=") for part in value.split(",") if part.strip()]
    if not all(equals for _, equals, _ in pairs):
        raise ValueError("should be like bobby=robert,the van=minivan")
    return {alias.strip(): name.strip() for alias, _, name in pairs}


class SettingsTable(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class AudioSettings(SettingsTable):
    input: str = ""
    output: str = ""
    chimes: bool = True
    max_press_s: float = Field(default=60, ge=1, le=120)


class PinSettings(SettingsTable):
    button: Pin = 17
    led: Annotated[tuple[Pin, ...], BeforeValidator(_as_list)] = (22, 23, 24)
    led_active_high: bool = True
    apa102: int = Field(default=0, ge=0, le=64)

    @field_validator("led")
    @classmethod
    def _one_or_three(cls, pins: tuple[int, ...]) -> tuple[int, ...]:
        if len(pins) not in (0, 1, 3):
            raise ValueError("give three pins (red, green, blue), one pin, or none")
        return pins

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        if len({self.button, *self.led}) != 1 + len(self.led):
            raise ValueError("the button and each LED colour need a pin of their own")
        return self


class ModelSettings(SettingsTable):
    recognizer: str = ""
    voice: str = ""
    intents: str = ""
    embedder: str = ""
    comparer: str = ""
    ranker: str = ""
    reader: str = ""
    updates: str = ""
    linker: str = ""
    frames: str = ""
    llm: str = ""
    extractor: str = ""
    transcriber: str = ""
    budget_s: float = Field(default=2.5, ge=0, le=60)
    threads: int = Field(default=0, ge=0, le=64)

    def choice(self, role: str) -> str:
        """The extractor is a language model too, so it is left out with the other unless it is named."""
        return str(getattr(self, role) or (NONE if role == "extractor" and self.llm == NONE else ""))


class MemorySettings(SettingsTable):
    clips: bool = True
    guesses: bool = True
    names: Annotated[tuple[str, ...], BeforeValidator(_as_list)] = ()
    aliases: Annotated[dict[str, str], BeforeValidator(_as_table)] = {}
    conversation_days: int = Field(default=30, ge=0, le=365)


class ReminderSettings(SettingsTable):
    quiet: str = Field(default="22:00-07:00", pattern=QUIET_HOURS, description="such as 22:00-07:00, or empty")

    def is_quiet(self, now: time) -> bool:
        if not self.quiet:
            return False
        start, end = (time.fromisoformat(bound.strip().zfill(5)) for bound in self.quiet.split("-"))
        return start <= now < end if start <= end else not end <= now < start


class EmergencySettings(SettingsTable):
    number: str = Field(
        default="", pattern=r"^\d{0,15}$", description="digits, such as 999", coerce_numbers_to_str=True
    )


class PageSettings(SettingsTable):
    enabled: bool = False
    address: str = Field(default="0.0.0.0", pattern=r"^[\d.]+$|^[\da-f]*:[\da-f:]*$", description="an IP address")
    port: int = Field(default=8765, ge=1024, le=65535)
    names: Annotated[tuple[str, ...], BeforeValidator(_as_list)] = ()


class WyomingSettings(SettingsTable):
    enabled: bool = False
    port: int = Field(default=10500, ge=1024, le=65535)
    allow: Annotated[tuple[str, ...], BeforeValidator(_as_list)] = ()

    @property
    def networks(self) -> list[IPv4Network | IPv6Network]:
        return [ip_network(each, strict=False) for each in self.allow]

    @model_validator(mode="after")
    def _are_addresses(self) -> Self:
        try:
            _ = self.networks
        except ValueError:
            raise ValueError("wyoming.allow should be IP addresses, such as 192.168.1.20 or 192.168.1.0/24") from None
        return self


class HomeAssistantSettings(SettingsTable):
    url: str = Field(default="", pattern=HTTP_URL, description="such as http://192.168.1.20:8123")
    token: SecretStr = SecretStr("")

    @model_validator(mode="after")
    def _has_a_token(self) -> Self:
        if self.url and not self.token.get_secret_value():
            raise ValueError("with home_assistant.url, home_assistant.token is needed too")
        return self


class Neo4jSettings(SettingsTable):
    uri: str = Field(default="", pattern=NEO4J_URI, description="an address such as bolt://127.0.0.1:7687")
    user: str = "neo4j"
    password: SecretStr = SecretStr("")
    database: str = "neo4j"
    ca: str = Field(default="", pattern=r"^$|^/", description="the full path of a certificate")

    @model_validator(mode="after")
    def _ca_needs_tls(self) -> Self:
        if self.ca and self.uri and "+s://" not in self.uri:
            raise ValueError("with neo4j.ca, the address should begin neo4j+s:// or bolt+s://")
        return self


class ServerSettings(SettingsTable):
    url: str = Field(default="", pattern=HTTP_URL, description="such as http://desk:11434/v1")
    model: str = ""
    key: SecretStr = SecretStr("")


class BackupSettings(SettingsTable):
    folder: str = Field(default="", pattern=r"^$|^/", description="a full path such as /mnt/mynah/backups")
    warn: bool = True


class ClockSettings(SettingsTable):
    trust: Literal["auto", "always", "never"] = "auto"


# Defaults for each way of building the box. Version 2 of the ReSpeaker HAT has another card name than version 1.
PRESETS: dict[str, dict[str, dict[str, object]]] = {
    "i2s": {"audio": {"input": "googlevoi", "output": "googlevoi"}},
    "respeaker": {"audio": {"input": "seeed|wm8960", "output": "seeed|wm8960"}, "pins": {"led": (), "apa102": 3}},
    "usb": {"audio": {"input": "usb", "output": "usb"}},
}


class Settings(SettingsTable):
    language: str = "en"
    preset: Literal["", "i2s", "respeaker", "usb"] = ""
    welcome: bool = True
    audio: AudioSettings = AudioSettings()
    pins: PinSettings = PinSettings()
    model: ModelSettings = ModelSettings()
    memory: MemorySettings = MemorySettings()
    neo4j: Neo4jSettings = Neo4jSettings()
    server: ServerSettings = ServerSettings()
    backup: BackupSettings = BackupSettings()
    clock: ClockSettings = ClockSettings()
    reminders: ReminderSettings = ReminderSettings()
    emergency: EmergencySettings = EmergencySettings()
    page: PageSettings = PageSettings()
    wyoming: WyomingSettings = WyomingSettings()
    home_assistant: HomeAssistantSettings = HomeAssistantSettings()

    @field_validator("language")
    @classmethod
    def _has_a_package(cls, code: str) -> str:
        codes = [each.name for each in pkgutil.iter_modules([str(Path(__file__).with_name("language"))]) if each.ispkg]
        if code not in codes:
            raise ValueError(f"Input should be {' or '.join(map(repr, codes))}")
        return code

    @model_validator(mode="before")
    @classmethod
    def _over_the_preset(cls, values: dict[str, Any]) -> dict[str, Any]:
        for section, defaults in PRESETS.get(str(values.get("preset")), {}).items():
            if isinstance(given := values.get(section, {}), dict):
                values = values | {section: defaults | given}
        return values


def keys(section: type[BaseModel] = Settings) -> Iterator[Key]:
    for name, field in section.model_fields.items():
        if isinstance(field.default, SettingsTable):
            yield from ((name, *key) for key in keys(type(field.default)))
        else:
            yield (name,)


def variable(key: Key) -> str:
    return "_".join(("mynah", *key)).upper()


def load_settings(path: Path, environment: Mapping[str, str]) -> Settings:
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise MynahError(f"{path} is not valid TOML in UTF-8: {error}") from None
    overrides = _overrides(environment)
    for key, value in overrides.items():
        table = values.setdefault(key[0], {}) if len(key) > 1 else values
        if isinstance(table, dict):
            table[key[-1]] = value
    try:
        return Settings.model_validate(values)
    except ValidationError as invalid:
        raise MynahError("\n".join(_explain(e, path, overrides) for e in invalid.errors())) from None


def _overrides(environment: Mapping[str, str]) -> dict[Key, str]:
    known = {variable(key): key for key in keys()}
    for name in environment.keys() - known.keys() - FOLDER_VARIABLES:
        if name.startswith("MYNAH_"):
            if close := difflib.get_close_matches(name, [*known, *FOLDER_VARIABLES], n=1, cutoff=0.8):
                raise MynahError(f"{name} is not a setting. Did you mean {close[0]}?")
            log.warning("%s is not a setting, and is ignored", name)
    return {key: environment[name] for name, key in known.items() if name in environment}


def _explain(error: ErrorDetails, path: Path, overrides: Mapping[Key, str]) -> str:
    key = tuple(str(part) for part in error["loc"][:2])
    name = ".".join(key)
    where = variable(key) if key in overrides else f"{path}: {name}"
    if error["type"] == "extra_forbidden":
        names = [".".join(known) for known in keys()]
        siblings = sorted({known[len(key) - 1] for known in keys() if known[: len(key) - 1] == key[:-1]})
        close = [n for n in names if n.endswith(f".{key[-1]}")] or difflib.get_close_matches(name, names, n=1)
        hint = f"Did you mean {close[0]}? " if close else ""
        return f"{where} is not a setting. {hint}Here it can be: {', '.join(siblings)}."
    if error["type"] == "string_pattern_mismatch":
        section: Any = Settings.model_fields[key[0]].annotation
        return f"{where}: should be {section.model_fields[key[1]].description}."
    # The value itself is left out: it may be a password.
    return f"{where}: {error['msg'].removeprefix('Value error, ')}."
