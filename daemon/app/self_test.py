"""The installer's test of a new release, before it is used: `python -m daemon.app.self_test BACKUP`."""

import os
import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import get_args

from audio import AudioError
from daemon.app import App
from daemon.app.engines import SPEECH
from daemon.errors import MynahError
from daemon.settings import Settings, load_settings
from daemon.system.home import Home, find_home
from models import ModelError
from models.catalogue import Role


def self_test(backup: Home, settings: Settings, scratch: Path) -> None:
    """Nothing but the scratch folder is touched."""
    (old := Home(scratch / "old")).folder.mkdir()
    if backup.journal.exists():
        shutil.copyfile(backup.journal, old.journal)
        with closing(App(old, settings)) as app:
            app.journal.check()
    with closing(App(Home(scratch), settings)) as app:
        for role in get_args(Role):
            if role in SPEECH or not app.engines.is_left_out(role):
                app.engines.try_out(role)
        note, question = app.language.prompts.trial
        dialogue, now = app.dialogue(), app.clock.now()
        dialogue.respond(note, now)
        if [memory.text for memory in dialogue.respond(question, now).sources] != [note]:
            raise MynahError("it did not find what it had just been told")
        if (voice := app.engines.voice) and (recognizer := app.engines.recognizer):
            transcription = recognizer.begin(voice.rate)
            for samples in voice.say([note]):
                transcription.feed(samples[:, None])
            if not set(app.language.tokens.terms(transcription.finish().text)) & set(app.language.tokens.terms(note)):
                raise MynahError("it did not understand its own voice")
        if transcriber := app.engines.transcriber:
            transcriber.wake()
            transcriber.rest()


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
