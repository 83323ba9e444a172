from daemon.language import load_language

en, zh = load_language("en"), load_language("zh")
