"""llama.cpp in the box's own process."""

import os
from contextlib import closing

import llama_cpp

from daemon.llm.llama import LlamaModel
from tests.rig import MODELS


def test_what_is_written_while_a_model_loads_is_not_lost(capfd, monkeypatch):
    load = llama_cpp.llama_cpp.llama_model_load_from_file

    def loading(*given):
        os.write(1, b"a reply")
        os.write(2, b"a log line")
        return load(*given)

    monkeypatch.setattr(llama_cpp.llama_cpp, "llama_model_load_from_file", loading)
    with closing(LlamaModel(next((MODELS / "smollm2-360m").glob("*.gguf")), 1)):
        assert capfd.readouterr() == ("a reply", "a log line")
