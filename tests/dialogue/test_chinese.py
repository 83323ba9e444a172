"""Typed, since no Chinese speech model could be had for the tests."""

import re
from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daemon.cli.access import owning
from daemon.encoders.null_models import ExactWords, NoFrames
from daemon.journal.readings import Readings
from daemon.journal.records import Fact
from daemon.search.keywords import Keywords
from daemon.times.recurrence import on_the_wall
from tests.rig import CHINESE
from tests.rig.commands import run
from tests.rig.languages import zh
from tests.rig.talk import MONDAY, Talk


@pytest.fixture(autouse=True)
def _in_chinese(home, environ):
    environ(CHINESE)


@pytest.mark.parametrize("told", ["我的护照在蓝色抽屉里", "我 的 护照 在 蓝色 抽屉 里"])
@pytest.mark.parametrize("with_models", [True, False])
def test_found_by_keywords_alone_and_answered_in_chinese(told, with_models, environ, tmp_path):
    environ({} if with_models else {"MYNAH_MODELS": tmp_path})
    with owning() as app:
        talk = Talk(app)
        talk.tell(told, "梯子在车库里")
        for asked in ("护照在哪", "护照 在 哪"):
            (found,) = app.journal.all.facts(Keywords(app.journal.all).search(zh.tokens.terms(asked), 5))
            assert found.text == told and talk.answer(asked) == "你的护照在蓝色抽屉里。"
        assert not talk("结婚证在哪").known


def test_a_change_a_date_and_forgetting(talk):
    talk.tell("游泳课是周二啊不对周三", "昨天给猫洗了澡", "车库密码是三七一九")
    assert talk.answer("游泳课是周几") == "游泳课是周三。"
    talk.tell("游泳课改到周五了")
    assert "周五" in talk.answer("游泳课是周几")
    assert "3月1号" in talk.answer("上次给猫洗澡是哪天", days=3)
    assert talk("把车库密码忘掉").reply.startswith("已经忘掉") and not talk("车库密码是多少").known


def test_people_privacy_and_controls(talk):
    for said in ("我是小红", "我的护照在书包里", "我的私房钱在鞋盒里这个要保密", "我是大伟"):
        talk.then(said)
    assert talk.then("小红的护照在哪").reply == talk.then("再说一遍").reply == "小红的护照在书包里。"
    assert "鞋盒" not in talk.then("私房钱在哪").reply
    assert talk("现在几点").reply == "现在是上午10点。" and "3小时10分钟" in talk.then("定一个三小时十分钟的闹钟").reply


@pytest.mark.parametrize(
    ("action", "sayings"),
    [
        ("tell", ["别忘了周一倒垃圾", "他什么都不吃", "我把旧照片删了", "什么时候漏水了就关总闸", "我是老师"]),
        ("ask", ["钥匙呢", "老王欠我多少", "提醒我一下电闸在哪", "遥控器又找不着了", "周五有没有课来着"]),
        ("forget", ["密码那条不用记了", "忘掉门禁密码", "刚才那事当我没说过"]),
        ("other", ["把灯关了", "今天天气怎么样"]),
    ],
)
def test_what_it_is_for(action, sayings, talk):
    assert {said: talk(said).action for said in sayings} == dict.fromkeys(sayings, action)


def test_lists_timers_and_messages(talk):
    talk("把鸡蛋和酱油加到购物清单")
    assert talk("鸡蛋买好了从清单上划掉").reply == "已去掉：鸡蛋。 购物清单上还剩1样。"
    assert talk.answer("购物清单上有什么") == "购物清单上有：酱油。"
    talk("计时二十分钟")
    assert "25分钟" in talk.then("计时器再加五分钟").reply
    talk("告诉小红饭在锅里")
    assert "饭在锅里" in talk("我是小红").reply


def test_days_and_times(talk):
    days = {
        "大前天": (2, 27),
        "下礼拜三": (3, 11),
        "上个星期天": (3, 1),
        "五月二十号": (5, 20),
        "两周后": (3, 16),
        "下个月3号": (4, 3),
    }
    assert {said: zh.dates.find_day(said, MONDAY).day for said in days} == {
        said: date(2026, *day) for said, day in days.items()
    }
    assert zh.dates.find_day("二月三十号", MONDAY) is None and zh.dates.find_day("提前两天预约", MONDAY) is None
    for said, due, what in (
        ("周四晚上六点提醒我倒垃圾", datetime(2026, 3, 5, 18), "倒垃圾"),
        ("提醒我每天早上八点半吃药", datetime(2026, 3, 3, 8, 30), "吃药"),
        ("一个半小时后提醒我关火", datetime(2026, 3, 2, 10, 30), "关火"),
        ("每周三下午3点提醒我开会", datetime(2026, 3, 4, 15), "开会"),
    ):
        talk.now = MONDAY
        (reminder,) = talk(said, seconds=0).sources
        assert (on_the_wall(reminder.due), reminder.text) == (due, what)


def test_a_name_is_found_by_its_pinyin_and_a_number_is_not(talk):
    talk.tell("张薇的生日是五月八号", "钥匙在门口")
    assert "五月八号" in talk.answer("章威的生日是哪天")
    assert (
        zh.sounds.respelt("四十号箱子", "十四") == "四十号箱子"
        and zh.sounds.mend_hearing("张 威 来 了", ["张薇"]) == "张薇来了"
    )
    assert "".join(zh.speech.in_phrases("密码是3719，还差25块。")) == "密码是三七一九，还差二十五块。"


@given(st.text("我你的在了是不每个周月号点半十二三0后天提醒忘掉哪吗呢，。 a(*", max_size=25))
def test_no_text_breaks_it_and_retelling_adds_no_claim(text):
    assert all(half.strip("，") in text for pair in zh.statements.halves(text) for half in pair)
    Readings(ExactWords(zh), NoFrames(), zh).question(zh.dates.with_dates(text, MONDAY, date(2026, 4, 1)), MONDAY)
    assert zh.tokens.claims(zh.retelling.retell(text)) <= zh.tokens.claims(text)


def test_doctor_says_which_signals_are_left_out():
    report = run("doctor", succeeds=False).stdout
    assert re.findall(r"warn  (\w+): there is none for this language", report) == ["comparer", "reader", "llm"]


def test_a_home_can_change_its_language(environ):
    environ({"MYNAH_LANGUAGE": "en"})
    with owning() as app:
        app.journal.record(Fact(text="护照在抽屉里", at=MONDAY))
    environ(CHINESE)
    with owning() as app:
        assert Keywords(app.journal.all).holds("护照")
