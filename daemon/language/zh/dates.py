"""The words for days, and the signs of the past."""

from datetime import date

NEAR_DAYS = {"大前": -3, "前": -2, "昨": -1, "今": 0, "明": 1, "后": 2, "大后": 3}
NEAR = r"(?<![之以提往饭最])(?:大前|大后|前|昨|今|明|后)(?:天|儿个?|日|(?<=[昨今明])(?=[早晚]))"
WEEKDAYS = "一二三四五六日"
WEEK = r"(?:礼拜|星期|周)"
WEEKDAY = rf"{WEEK}[{WEEKDAYS}天]"
SHIFTS = {"上上": -2, "上": -1, "这": 0, "本": 0, "下": 1, "下下": 2}


def say_day(day: date, today: date) -> str:
    year = f"{day.year}年" * (abs((day - today).days) >= 300)
    return f"{year}{day.month}月{day.day}号星期{WEEKDAYS[day.weekday()]}"


def is_past(text: str) -> bool:
    return any(sign in text for sign in ("刚", "已经", "了", "过", "昨", "前天"))
