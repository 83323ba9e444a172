"""A GGUF model run in this process by llama.cpp."""

import codecs
import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import llama_cpp
from llama_cpp import Llama
from llama_cpp.llama_chat_format import Jinja2ChatFormatter
from llama_cpp.llama_grammar import LlamaGrammar

from daemon.errors import MynahError
from daemon.llm import InterruptedCallError, ModelOutputError, Stop, Task, never

CONTEXT_TOKENS = 768  # SmolLM2-1.7B's cache takes 0.2 MB a token
BATCH_TOKENS = 48  # larger batches take more memory
STOP_CHECK_S = 0.05
USER_TEXT = "\ue000"  # stands for the user's words while the template is rendered

# While it loads, the library sends the whole process's output to /dev/null, with other threads' replies and logs.
for module in (llama_cpp.llama, llama_cpp._internals):
    vars(module)["suppress_stdout_stderr"] = lambda disable: nullcontext()
# Its own log is dropped instead. It calls every interruption an error, and real failures are raised.
NO_LOG = llama_cpp.llama_log_callback(lambda *_: None)
llama_cpp.llama_log_set(NO_LOG, ctypes.c_void_p(0))


class LlamaModel:
    """One copy of the weights, one call at a time. The reading of each task's fixed part is kept."""

    def __init__(self, path: Path, threads: int) -> None:
        try:
            self._llama = Llama(
                str(path),
                n_ctx=CONTEXT_TOKENS,
                n_batch=BATCH_TOKENS,
                n_threads=threads,
                n_threads_batch=threads,
                use_mmap=False,  # the weights are repacked, so a mapped file would be a second copy
                verbose=False,
            )
        except ValueError as error:
            raise MynahError(f"{path} is not a model that llama.cpp can load.") from error
        if "tokenizer.chat_template" not in self._llama.metadata:
            raise MynahError(f"{path} has no chat template. Use an instruction-tuned model.")
        self._template = Jinja2ChatFormatter(
            self._llama.metadata["tokenizer.chat_template"],
            eos_token=self._control_text(self._llama.token_eos()),
            bos_token=self._control_text(self._llama.token_bos()),
        )
        self._vocabulary: Any = llama_cpp.llama_model_get_vocab(self._llama.model)
        self._lock = threading.Lock()
        self._task: Task | None = None
        self._prepared: dict[Task, ctypes.Array[ctypes.c_uint8]] = {}
        self._stop: Stop = never
        # Kept as an attribute: llama.cpp holds only a bare pointer to it.
        self._abort = llama_cpp.ggml_abort_callback(lambda _: self._stop())
        llama_cpp.llama_set_abort_callback(self._llama.ctx, self._abort, None)

    def prepare(self, task: Task, stop: Stop = never) -> None:
        with self._running(task, stop):
            pass

    def write(self, task: Task, text: str, stop: Stop = never) -> Iterator[str]:
        grammar = LlamaGrammar.from_string(task.grammar(text), verbose=False) if task.grammar else None
        decoder = codecs.getincrementaldecoder("utf-8")("ignore")
        with self._running(task, stop):
            prompt = self.tokens(task, text)
            self._read(prompt[:-1])
            for count, token in enumerate(self._llama.generate(prompt, temp=0, grammar=grammar)):
                if llama_cpp.llama_vocab_is_eog(self._vocabulary, token):
                    return
                if count == task.max_tokens:
                    raise ModelOutputError("the model's reply was cut off")
                yield decoder.decode(self._llama.detokenize([token]))

    def close(self) -> None:
        with self._lock:
            self._prepared.clear()
            self._llama.close()

    def tokens(self, task: Task, text: str) -> list[int]:
        """The whole prompt. The user's text is encoded apart, so that it can't spell a control token."""
        before, after = self._frame(task)
        tokens = [*before, *self._encode(text), *after]
        if len(tokens) + task.max_tokens >= CONTEXT_TOKENS:
            raise ModelOutputError("the text is too long for the model")
        return tokens

    def _frame(self, task: Task) -> tuple[list[int], list[int]]:
        messages: Any = task.messages(USER_TEXT)
        before, after = self._template(messages=messages).prompt.split(USER_TEXT)
        return self._encode(before, special=True), self._encode(after, special=True)

    def _read(self, tokens: list[int]) -> None:
        """Evaluate what the cache lacks, and always the last token, whose logits are wanted."""
        cached = self._llama.input_ids[: self._llama.n_tokens].tolist()
        self._llama.n_tokens = Llama.longest_token_prefix(cached, tokens[:-1])
        self._llama.eval(tokens[self._llama.n_tokens :])

    def _encode(self, text: str, *, special: bool = False) -> list[int]:
        return self._llama.tokenize(text.encode(), add_bos=False, special=special)

    def _control_text(self, token: int) -> str:
        return self._llama.detokenize([token], special=True).decode() if token >= 0 else ""

    @contextmanager
    def _running(self, task: Task, stop: Stop) -> Iterator[None]:
        # The writer's call may have hung, and a turn must not hang behind it.
        while not self._lock.acquire(timeout=STOP_CHECK_S):
            if stop():
                raise InterruptedCallError
        was_stopped = False

        def stops() -> bool:
            """A short turn may be over before the abort that it caused is raised."""
            nonlocal was_stopped
            was_stopped = was_stopped or stop()
            return was_stopped

        try:
            if stops():
                raise InterruptedCallError
            self._stop = stops
            self._switch_to(task)
            yield
        except RuntimeError as error:
            # A decode that was aborted raises the same error as one that failed.
            if was_stopped:
                raise InterruptedCallError from None
            raise ModelOutputError(str(error)) from error
        finally:
            self._stop = never
            self._lock.release()

    def _switch_to(self, task: Task) -> None:
        if task == self._task:
            return
        self._task = None
        context, fixed = self._llama.ctx, self._frame(task)[0]
        # Not Llama.save_state and load_state, which hold up to three copies of the cache at once.
        if (state := self._prepared.get(task)) is None:
            self._read(fixed)
            state = (ctypes.c_uint8 * llama_cpp.llama_state_get_size(context))()
            llama_cpp.llama_state_get_data(context, state, len(state))
            self._prepared[task] = state
        else:
            self._llama.reset()  # type: ignore[no-untyped-call]
            if llama_cpp.llama_state_set_data(context, state, len(state)):  # or else the next call reads it all
                self._llama.input_ids[: len(fixed)], self._llama.n_tokens = fixed, len(fixed)
        self._task = task
