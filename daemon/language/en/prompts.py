"""What the language model is told. The examples' nouns are rare on purpose, so that a leak is plain to see."""

extraction_prompt = (
    "List the facts in the note, one a line, as: subject | relation | object. "
    "Use the note's own words. Write none if it has no fact.",
    (
        ("i left the trombone in the boathouse", "trombone | is in | boathouse"),
        (
            "so my cousin is ottoline and she doesn't drink rum",
            "me | cousin | ottoline\nottoline | doesn't drink | rum",
        ),
        ("right well anyway", "none"),
        (
            "barnaby's fencing class has moved to the observatory he's thrilled",
            "barnaby | has | fencing class\nfencing class | is at | observatory",
        ),
        (
            "the falconer is mister quill he charges ninety",
            "mister quill | is | falconer\nmister quill | charges | ninety",
        ),
    ),
)

choice_prompt = (
    "Say whether the note gives the answer to the question. Reply Yes or No.",
    (
        ("Note: the trombone is in the boathouse\nQuestion: where is my brass instrument?", "Yes"),
        ("Note: the falconer is mister quill\nQuestion: who is the blacksmith?", "No"),
        ("Note: barnaby's fencing is at noon\nQuestion: what time is ottoline's fencing?", "No"),
        ("Note: rum gives ottoline hiccups\nQuestion: what should she not drink?", "Yes"),
    ),
)
choice_form = "Note: {note}\nQuestion: {question}"
choice_options = ("Yes", "No")

guess_prompt = ("Answer in one or two short, plain sentences, to be read aloud. Use any notes that help.", ())
guess_form = "{notes}\n{question}"

trial = ("the green ladder is in the garden", "where is the ladder")  # for a release to test itself
