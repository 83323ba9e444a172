"""The installer's test of a new release, before it is used: `python -m daemon.cli.self_test BACKUP`."""

import os
import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import get_args

from audio import AudioError
from daemon.cli.engines import SPEECH
from daemon.cli.parts import Parts
from daemon.errors import MynahError
from daemon.home import Home, find_home
from daemon.settings import Settings, load_settings
from models import ModelError
from models.catalogue import Role


def self_test(backup: Home, settings: Settings, scratch: Path) -> None:
    """Nothing but the scratch folder is touched."""
    (old := Home(scratch / "old")).folder.mkdir()
    if backup.journal.exists():
        shutil.copyfile(backup.journal, old.journal)
        with closing(Parts(old, settings)) as parts:
            if parts.journal.database.read("PRAGMA integrity_check(1)")[0][0] != "ok":
                raise MynahError("the journal is not whole once it is migrated")
    with closing(Parts(Home(scratch), settings)) as parts:
        for role in get_args(Role):
            if role in SPEECH or not parts.engines.is_left_out(role):
                parts.engines.try_out(role)
        note, question = parts.language.trial
        dialogue, now = parts.dialogue(), parts.clock.now()
        dialogue.respond(note, now)
        if [memory.text for memory in dialogue.respond(question, now)[1].sources] != [note]:
            raise MynahError("it did not find what it had just been told")
        if parts.voice and parts.recognizer:
            transcription = parts.recognizer.begin(parts.voice.rate)
            for samples in parts.voice.say([note]):
                transcription.feed(samples[:, None])
            if not set(parts.language.terms(transcription.finish().text)) & set(parts.language.terms(note)):
                raise MynahError("it did not understand its own voice")


def main() -> None:
    home = find_home()
    try:
        settings = load_settings(home.config, os.environ | {"MYNAH_NEO4J_URI": "", "MYNAH_BACKUP_FOLDER": ""})
        with tempfile.TemporaryDirectory(prefix="self-test-", dir=home.folder) as scratch:
            self_test(Home(Path(sys.argv[1])), settings, Path(scratch))
    except (AudioError, ModelError, MynahError) as error:
        sys.exit(f"The self-test failed: {error}")


if __name__ == "__main__":
    main()
