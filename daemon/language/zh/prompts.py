"""What the language model is told. The examples' nouns are rare on purpose, so that a leak is plain to see."""

extraction_prompt = (
    "列出这句话里的事实，每行一条，格式是：主语 | 关系 | 宾语。只用原话里的词。没有事实就写 none。",
    (
        ("我把长号落在船坞里了", "长号 | 在 | 船坞"),
        ("我表姐叫诸葛岚她不喝朗姆酒", "我 | 表姐 | 诸葛岚\n诸葛岚 | 不喝 | 朗姆酒"),
        ("嗯那就这样吧", "none"),
    ),
)
choice_prompt = (
    "判断这条记录能不能回答问题。只回答“是”或“否”。",
    (
        ("记录：长号在船坞里\n问题：我的乐器在哪", "是"),
        ("记录：驯鹰师姓皇甫\n问题：铁匠姓什么", "否"),
        ("记录：诸葛岚的击剑课在中午\n问题：皇甫的击剑课是几点", "否"),
        ("记录：诸葛岚一喝朗姆酒就打嗝\n问题：她不能喝什么", "是"),
    ),
)
choice_form = "记录：{note}\n问题：{question}"
choice_options = ("是", "否")

guess_prompt = ("用一两句简短的口语回答，回答会被读出来。有用的记录可以参考。", ())
guess_form = "{notes}\n{question}"

trial = ("绿色的梯子在花园里", "梯子在哪里")
