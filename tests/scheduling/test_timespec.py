"""Time expressions and schedules, in both languages."""

import time
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daemon.journal.migrations import old_schedule
from daemon.language.en import timespec as en
from daemon.language.zh import timespec as zh
from daemon.times.recurrence import LAST, WORKDAYS, Pattern, Schedule, in_order, on_the_wall

MONDAY = datetime(2026, 3, 2, 10)
FAR = datetime(2100, 1, 1)
quick = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def parse(said, now=MONDAY):
    return (en if said.isascii() else zh).parse_time(said, now)


def coming(schedule, now=MONDAY, count=4):
    """The next occurrences, as "3/2 18:00, 3/3 8:00". A full stop follows the last of all."""
    found = [on_the_wall(due) for due in schedule.between(now, FAR, count + 1)]
    said = ", ".join(f"{due.month}/{due.day} {due.hour}:{due:%M}" for due in found[:count])
    return said + "." * (len(found) <= count)


def check(said, expected, now=MONDAY, **context):
    spec = parse(said, now)
    assert spec.unread == ""
    assert coming(spec.schedule(now, **context), now, expected.count(",") + 1) == expected


def table(text):
    """Rows of "words | other words = what is expected"."""
    rows = (line.strip().split(" = ") for line in text.strip().splitlines())
    return [(said, *expected) for each, *expected in rows for said in each.split(" | ")]


ONCE = """
    on Thursday at six | thurs 6pm | 2026-03-05T18:00 | March 5, 6 p.m. | 周四晚上六点 | 3月5号18:00 = 3/5 18:00.
    at eight | tonight | eight o'clock tonight | at 8 p m | twenty hundred | 八点 | 今晚 = 3/2 20:00.
    tomorrow at half four | tomorrow 4.30 | 1630 tomorrow | 明天四点半 | 明儿下午4:30 = 3/3 16:30.
    615am | quarter past six in the morning | oh six fifteen | 早上六点一刻 = 3/3 6:15.
    twenty minutes before five | twenty to five | twenty of five | 差二十分五点 | 五点差二十 = 3/2 16:40.
    quarter to one | 差一刻一点 = 3/2 12:45.
    at half past | in half an hour | in 1/2 an hour | thirty minutes from now | 半小时后 = 3/2 10:30.
    four ten minutes | for ten minutes | in ten | 过十分钟 = 3/2 10:10.
    midnight tonight | at midnight | twelve at night | 今晚十二点 | 半夜 = 3/3 0:00.
    friday at midnight | 周五晚上十二点 = 3/7 0:00.
    tonight at two | 今天夜里两点 = 3/3 2:00.
    on the third of april | Apr 3 | 3rd April 2026 | the first friday in april | 下个月三号 | 四月三号 = 4/3 9:00.
    Jan 5 at 7pm | 明年一月五号晚上七点 = 1/5 19:00.
    a week from tomorrow | tomorrow week | next tuesday | in eight days | 下周二 | 八天后 = 3/10 9:00.
    three weeks on friday | the last friday of this month | 这个月最后一个周五 = 3/27 9:00.
    this time next week | 下周这个时候 = 3/9 10:00.
    this weekend | on saturday | 周末 | 这周末 = 3/7 9:00.
    at the end of the month | on the 31st | 月底 = 3/31 9:00.
    the middle of next month | mid april | 下个月中 = 4/15 9:00.
    half an hour before dinner | before dinner | 晚饭前半小时 = 3/2 17:30.
    at bedtime | tonight before bed | 睡前 = 3/2 21:30.
    ten days before christmas | 圣诞节前十天 = 12/15 9:00.
    on friday from two to four | friday at two for an hour | 周五下午两点到四点 = 3/6 14:00.
    until five | by five | 到五点 = 3/2 17:00.
    tomorrow at eight and friday at nine | 明天八点和周五九点 = 3/3 8:00, 3/6 9:00.
    today and tomorrow at six | 今天和明天六点 = 3/2 18:00, 3/3 18:00.
    tomorrow from eight to ten pm | 明天晚上八点到十点 = 3/3 20:00.
    on the second | a month from today | in a month's time | 二号 = 4/2 9:00.
    周三十点 = 3/4 10:00.
"""
REPEATING = """
    at eight am and eight pm every day | twice a day | morning and evening at eight daily = 3/2 20:00, 3/3 8:00
    每天早上八点和晚上八点 | 一天两次 | 每天早晚八点 = 3/2 20:00, 3/3 8:00, 3/3 20:00
    every day at 8 am and 8:30 pm = 3/2 20:30, 3/3 8:00, 3/3 20:30
    every weekday at ten to nine | mon-fri 8:50 | 周一到周五八点五十 = 3/3 8:50, 3/4 8:50, 3/5 8:50, 3/6 8:50, 3/9 8:50
    every day except tuesday and thursday at eight | 除了周二和周四每天八点 = 3/4 8:00, 3/6 8:00, 3/7 8:00
    every day at eight except tomorrow | 每天八点，除了明天 = 3/4 8:00, 3/5 8:00
    every other friday | fortnightly on fridays | 隔周周五 | 每两周的周五 = 3/6 9:00, 3/20 9:00
    every other day | 隔天 | 每隔一天 = 3/4 9:00, 3/6 9:00
    the first monday of every month | every first monday | 每个月第一个周一 = 4/6 9:00, 5/4 9:00
    the last working day of every month | 每月最后一个工作日 = 3/31 9:00, 4/30 9:00, 5/29 9:00
    on the 31st of every month | at the end of each month | 每月31号 | 每月月底 = 3/31 9:00, 4/30 9:00
    on the 1st and 15th of every month | 每月一号和十五号 = 3/15 9:00, 4/1 9:00
    every year on may 2nd | 每年五月二号 = 5/2 9:00, 5/2 9:00
    every four hours | 每四个小时 | 四小时一次 = 3/2 14:00, 3/2 18:00
    every four hours starting at eight | 从八点开始每四小时 = 3/2 12:00, 3/2 16:00
    every ten minutes starting at seven = 3/2 19:00, 3/2 19:10
    every four hours between eight and six | 八点到六点每四小时一次 = 3/2 12:00, 3/2 16:00, 3/3 8:00
    every hour from two till three today | 今天两点到三点每小时 = 3/2 14:00, 3/2 15:00.
    every hour until noon | every hour 2 times | 每小时一次共两次 = 3/2 11:00, 3/2 12:00.
    every day until wednesday at six | at six for three days | 每天六点到周三为止 = 3/2 18:00, 3/3 18:00, 3/4 18:00.
    twice a day for two days | 一天两次吃两天 = 3/2 20:00, 3/3 8:00, 3/3 20:00, 3/4 8:00.
    every night at ten starting monday | 从下周一开始每晚十点 | 下周一起每晚十点 = 3/9 22:00, 3/10 22:00
    from the fifth to the sixth of may at nine each night = 5/5 21:00, 5/6 21:00.
    every tuesday at eight and friday at nine | 每周二八点和周五九点 = 3/3 8:00, 3/6 9:00, 3/10 8:00, 3/13 9:00
    every friday at midnight = 3/7 0:00, 3/14 0:00
    three times a day after meals | 每天三餐后 = 3/2 13:30, 3/2 19:00, 3/3 9:00
"""


@pytest.mark.parametrize(("said", "expected"), table(ONCE) + table(REPEATING))
def test_a_time_is_read(said, expected):
    check(said, expected)


@pytest.mark.parametrize(
    ("said", "seconds"),
    table("""
        an hour and a quarter | 1h15 | an hour and fifteen | 1.25 hours | 一小时一刻钟 | 一小时十五 = 4500
        90 mins | 1h30 | 1 and a half hours | an hour and a half | 一个半小时 | 一个半钟 = 5400
        a hundred and twenty seconds | a couple of minutes | two more minutes | in two minutes | 一百二十秒 = 120
        five more | another five minutes | by five minutes | 再五分钟 = 300
        three quarters of an hour | 三刻钟 = 2700
        a minute and a half | 1m30s | 一分半 | 一分三十秒 = 90
        thirty second | half a minute | 半分钟 = 30
    """),
)
def test_a_length_is_read(said, seconds):
    assert (parse(said).length, parse(said).unread) == (timedelta(seconds=int(seconds)), "")


def test_a_bare_number_may_be_minutes_or_an_hour():
    assert [parse(said).number for said in ("forty five", "for five", "十五", "at five")] == [45, 5, 15, None]
    check("seven", "3/2 19:00.")


@pytest.mark.parametrize(
    ("said", "unread"),
    table("""
        tomorrow after school = after school
        at five or six = or 6
        at five at six = 6
        tomorrow morning at 8 pm = 8 pm
        friday the fourth of march = friday
        tomorrow on friday = friday
        tomorrow in ten minutes = in 10 minutes
        three times a day at eight = 3 times a day
        every day at eight except sunday at ten = sunday 10
        the thirtieth of february = thirtieth of february
        at five three times = 3 times
        every 30 seconds = every
        every hour in the morning = morning
        3/4 at noon = 3/4
        农历八月初六 = 农历 初六
        明天下班的时候 = 下班
    """),
)
def test_what_is_not_understood_is_reported(said, unread):
    assert parse(said).unread == unread


@pytest.mark.parametrize("said", ["", "please", "the goat", "山羊"])
def test_no_time_is_false(said):
    assert not parse(said) and parse(said).schedule(MONDAY) is None


def test_defaults_depend_on_the_hour_and_on_waking():
    night = datetime(2026, 3, 3, 0, 30)
    check("at six", "3/3 6:00.", waking=True)
    check("tomorrow at eight", "3/3 8:00.", night)
    check("明天八点", "3/3 8:00.", night)
    check("tonight at two", "3/3 2:00.", night)
    check("tonight", "3/2 21:30.", datetime(2026, 3, 2, 20, 40))
    check("this weekend", "3/8 9:00.", datetime(2026, 3, 7, 12))
    assert parse("today at 8 am").schedule(MONDAY).start < MONDAY


@pytest.mark.parametrize(
    ("said", "event", "expected"),
    table("""
        a week before ella's birthday = ella's birthday = 4/3 15:00.
        the day before the MOT at six = mot = 4/9 18:00.
        the night before the monday meeting = monday meeting = 4/9 20:00.
        an hour before the dentist = dentist = 4/10 14:00.
        妈妈生日前三天 = 妈妈生日 = 4/7 15:00.
        体检当天早上 = 体检 = 4/10 9:00.
    """),
)
def test_an_offset_from_an_event(said, event, expected):
    assert parse(said).event == event and parse(said).schedule(MONDAY) is None
    check(said, expected, event_at=datetime(2026, 4, 10, 15))


def test_an_event_may_have_no_time():
    check("two days before the fair", "4/8 9:00.", event_at=datetime(2026, 4, 10))
    assert parse("an hour before the fair").schedule(MONDAY, event_at=datetime(2026, 4, 10)) is None


@pytest.mark.parametrize(
    ("said", "before", "expected"),
    table("""
        at seven | an hour later | by an hour | 七点 | 推迟一小时 = thursday at six = 3/5 19:00.
        back ten minutes | ten past | 往后推十分钟 = thursday at six = 3/5 18:10.
        to friday | a day later | same time friday | 改到周五 = thursday at six = 3/6 18:00.
        in ten minutes = thursday at six = 3/2 10:10.
        at two = thursday at ten = 3/5 14:00.
        at six | two hours earlier | 提前两小时 = every day at 8 am until wednesday = 3/3 6:00, 3/4 6:00.
        until wednesday | for two days = every day at 8 am = 3/3 8:00, 3/4 8:00.
        to friday | every friday | a day later = every thursday at six = 3/6 18:00, 3/13 18:00
        at seven = every other friday at six = 3/6 19:00, 3/20 19:00
        to the tenth = monthly on the fifth at noon = 3/10 12:00, 4/10 12:00
        half an hour later = twice a day = 3/2 20:30, 3/3 8:30
        half an hour later = every four hours = 3/2 14:30, 3/2 18:30
    """),
)
def test_a_change_keeps_what_it_leaves_unsaid(said, before, expected):
    check(said, expected, previous=parse(before).schedule(MONDAY))


@pytest.mark.parametrize(
    ("said", "tense", "expected"),
    table("""
        this week | 这周 = future = 3/4 3/8
        this week | 这周 = past = 3/2 3/8
        next week | 下个礼拜 = future = 3/9 3/15
        last week | 上周 = past = 2/23 3/1
        the weekend | 周末 = future = 3/7 3/8
        in april | next month | 四月份 = future = 4/1 4/30
        the next few days | 接下来几天 = future = 3/4 3/7
        tonight | 今晚 = future = 3/4 3/4
        on monday | two days ago | 周一 | 前天 = past = 3/2 3/2
        the next two hours = future = 3/4 3/4
        since monday = past = 3/2 3/4
        between now and friday = future = 3/4 3/6
    """),
)
def test_a_range_of_days(said, tense, expected):
    now = datetime(2026, 3, 4, 10)
    assert " ".join(f"{day.month}/{day.day}" for day in parse(said, now).days(now, past=tense == "past")) == expected


@pytest.mark.parametrize(
    ("said", "expected"),
    table("""
        twenty five to twelve in the morning = None 11:35:00 False
        six oh five p m | eighteen oh five | 下午六点零五 | 下午6点零5 = None 18:05:00 False
        12:01am | 凌晨十二点零一分 = None 00:01:00 False
        four fifteen | 四点一刻 = None 04:15:00 True
        wednesday the third of march twenty twenty seven | 二零二七年三月三号 = 2027-03-03 None False
        march ninth two thousand and thirty one at 7:15 pm = 2031-03-09 19:15:00 False
        the thirtieth of february | 二月三十号 = None None False
    """),
)
def test_a_moment_for_setting_the_clock(said, expected):
    spec = parse(said)
    assert f"{spec.day(MONDAY)} {spec.clock} {spec.either_half}" == expected


@pytest.mark.parametrize(
    "said",
    [
        "today at 6 pm",
        "on Thursday, March 5th at 7 pm",
        "every day at 8 am and 8 pm until Friday, March 20th",
        "every 4 hours, starting today at 1 pm",
        "every 2 hours from 8 am to 6 pm on weekdays",
        "on the first Monday of every month at 9 am",
        "每天上午8点和晚上8点，到3月20号星期五为止",
        "每4小时，从今天下午1点开始",
    ],
)
def test_wording(said):
    assert (en if said.isascii() else zh).say_schedule(parse(said).schedule(MONDAY), MONDAY) == said


def some(values, most):
    return st.lists(values, min_size=1, max_size=most).map(lambda found: in_order(*found))


intervals = st.sampled_from([1, 1, 2, 3])
times = some(st.integers(0, 1439), 3) | st.builds(lambda step: tuple(range(480, 1081, step)), st.integers(20, 150))
few_times, weekdays = some(st.integers(0, 1439), 2), some(st.integers(0, 6), 7)
patterns = st.one_of(
    st.builds(Pattern, st.sampled_from(["minute", "hour"]), st.integers(1, 90)),
    st.builds(Pattern, st.just("day"), intervals, times=times),
    st.builds(Pattern, st.just("week"), intervals, weekdays, times=times),
    st.builds(
        Pattern, st.just("month"), intervals, monthdays=some(st.integers(1, 31) | st.just(LAST), 2), times=few_times
    ),
    st.builds(
        Pattern,
        st.just("month"),
        intervals,
        some(st.integers(0, 6), 1) | st.just(WORKDAYS),
        some(st.sampled_from([1, 2, 3, 4, LAST]), 2),
        times=few_times,
    ),
    st.builds(
        Pattern,
        st.just("year"),
        monthdays=some(st.integers(1, 28), 1),
        months=some(st.integers(1, 12), 1),
        times=few_times,
    ),
)


@st.composite
def schedules(draw):
    now = MONDAY + timedelta(minutes=draw(st.integers(0, 500_000)))
    start, pattern = (
        now + timedelta(minutes=draw(st.integers(1, 3000) | st.integers(1, 10**6))),
        draw(st.none() | patterns),
    )
    if pattern is None:
        return Schedule(start), now
    midnight = start.replace(hour=0, minute=0)
    start = pattern.first(midnight, max(now, midnight - timedelta(seconds=1))) if pattern.times else start.astimezone()
    until = draw(st.none() | st.integers(0, 400).map(lambda days: start + timedelta(days)))
    schedule = Schedule(start, pattern.rules(until))
    if draw(st.booleans()) and (second := schedule.after(start)):
        schedule = schedule.skipping(second)
        schedule = (
            schedule.adding(second + timedelta(seconds=60)) if pattern.times and draw(st.booleans()) else schedule
        )
    return schedule, now


@pytest.mark.parametrize("language", [en, zh])
@quick
@given(schedules())
def test_a_schedule_that_is_said_back_parses_to_the_same_occurrences(language, drawn):
    schedule, now = drawn
    said = language.say_schedule(schedule, now)
    spec = language.parse_time(said, now)
    assert spec.unread == "", said
    expected, found = (each.between(now, FAR, 40) for each in (schedule, spec.schedule(now)))
    assert list(map(on_the_wall, found)) == list(map(on_the_wall, expected)), said


@quick
@given(schedules())
def test_a_schedule_survives_being_stored(drawn):
    assert Schedule.parse(str(drawn[0])) == drawn[0]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "DTSTART:20260230T090000",
        "DTSTART:20260302T090000\nDTSTART:20260303T090000",
        "DTSTART:20260302T090000\nEXDATE:20260302T090000Z",
        "DTSTART:20260302T090000" + "\nRRULE:FREQ=DAILY" * 300,
        *(
            f"DTSTART:20260302T090000\nRRULE:FREQ={rule}"
            for rule in (
                "SECONDLY",
                "DAILY;INTERVAL=0",
                "DAILY;BYHOUR=25",
                "DAILY;UNTIL=20260401T000000Z",
                "DAILY;INTERVAL=7;BYDAY=TU",
                "WEEKLY;BYDAY=XX",
                "MINUTELY;BYMONTH=2;BYMONTHDAY=30",
                "MONTHLY;BYDAY=MO;BYSETPOS=9",
                "MONTHLY;BYDAY=55MO",
                "YEARLY;BYMONTH=2;BYMONTHDAY=30",
            )
        ),
    ],
    ids=lambda text: text[-40:],
)
def test_a_bad_schedule_is_refused(text):
    with pytest.raises(ValueError, match=r"."):
        Schedule.parse(text)


@pytest.mark.parametrize(
    ("repeat", "due", "expected"),
    table("""
        day 3 = 2026-02-27T08:00 = 3/5 8:00, 3/8 8:00
        week 1 0 4 = 2026-02-27T08:00 = 3/6 8:00, 3/9 8:00, 3/13 8:00
        week 2 = 2026-02-27T08:00 = 3/13 8:00, 3/27 8:00
        month 1 31 = 2026-01-31T08:00 = 3/31 8:00, 4/30 8:00, 5/31 8:00
        month 12 30 = 2026-02-28T08:00 = 2/28 8:00, 2/29 8:00
        month 1 = 2026-01-31T08:00 = 3/31 8:00, 5/31 8:00
        year 1 = 2020-05-02T08:00 = 5/2 8:00, 5/2 8:00
        hour 4 = 2026-03-01T09:00 = 3/2 13:00, 3/2 17:00
        minute 45 = 2026-03-02T09:00 = 3/2 10:30, 3/2 11:15
    """),
)
def test_a_repeat_of_format_2_keeps_its_occurrences(repeat, due, expected):
    schedule = Schedule.parse(str(old_schedule(repeat, datetime.fromisoformat(due))))
    assert coming(schedule, count=expected.count(",") + 1) == expected


def test_one_occurrence_is_skipped_or_moved():
    schedule = parse("every day at eight for three days").schedule(MONDAY)
    moved = schedule.skipping(schedule.start).adding(datetime(2026, 3, 3, 7))
    assert coming(moved) == "3/3 7:00, 3/4 8:00, 3/5 8:00." and moved.after(datetime(2026, 3, 5, 8)) is None


def test_summer_time_moves_neither_the_wall_clock_nor_real_time(london):
    now = datetime(2026, 3, 28, 23)
    check("every day at 8 am", "3/29 8:00, 3/30 8:00", now)
    check("in three hours", "3/29 3:00.", now)
    check("every 24 hours", "3/30 0:00, 3/31 0:00", now)


def test_an_old_start_and_a_long_text_are_quick():
    began = time.process_time()
    assert old_schedule("minute 1", datetime(1990, 1, 1)).after(MONDAY).minute == 1
    for piece in (
        "1 ",
        "1",
        "a ",
        "every day at 8 and ",
        "between ",
        "1 hour ",
        "except today ",
        "一",
        "周一",
        "每天八点和",
        "半",
    ):
        parse((piece * 2000)[:2000]).schedule(MONDAY)
    assert time.process_time() - began < 5


@pytest.mark.parametrize(("language", "joiner"), [(en, " "), (zh, "")])
@settings(quick, max_examples=200)
@given(st.data())
def test_nothing_raises(language, joiner, data):
    examples = [said for said, _ in table(ONCE) + table(REPEATING) if said.isascii() == (language is en)]
    words = sorted({word for said in examples for word in (said.split() if joiner else said)} | {"0", "99", "9999"})
    pieces = st.sampled_from(words) | st.sampled_from(examples) | st.text(max_size=3)
    spec = language.parse_time(joiner.join(data.draw(st.lists(pieces, max_size=6))), MONDAY)
    previous = data.draw(st.none() | st.sampled_from(examples).map(lambda said: parse(said).schedule(MONDAY)))
    assert isinstance(spec.day(MONDAY, past=True), date | None), (spec.clock, spec.length)
    if schedule := spec.schedule(MONDAY, previous=previous, event_at=MONDAY):
        assert language.say_schedule(schedule, MONDAY)
