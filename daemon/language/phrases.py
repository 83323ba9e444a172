"""Everything that the box says in its own words. The user's words go in only as `format` arguments."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Phrases:
    kept: str
    not_told: str
    not_sure: str
    not_sure_in_time: str
    unable: str
    heard_nothing: str
    nothing_to_keep: str
    tap: str
    stuck: str
    could_not_save: str
    went_wrong: str
    heard_badly: str
    and_so_on: str
    done: str
    no: str
    told_on: str
    runs_out: str
    and_more: str
    cited: str
    playing: str
    no_clip: str
    nothing_recent: str
    forgotten: str
    which: str
    or_else: str
    left_alone: str
    nothing_to_forget: str
    brought_back: str
    nothing_to_bring_back: str
    guess: str
    no_guess: str
    kept_in_doubt: str
    restored: str
    lost_journal: str
    no_backup: str
    no_microphone: str
    no_recognizer: str
    no_llm: str
    damaged_model: str
    low_disk: str
    low_power: str
    too_hot: str
    backup_failing: str
    no_graph: str
    well: str
    holding: str
    clock_unset: str
    clock_set: str
    clock_needs_day: str
    clock_needs_time: str
    clock_needs_half: str
    clock_not_understood: str
    clock_is_synced: str
    not_sure_of_date: str
