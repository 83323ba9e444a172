from daemon.language.phrases import Phrases

phrases = Phrases(
    kept="Got it: {said}.",
    not_told="You haven't told me.",
    not_sure="I'm not sure; you did tell me: {said}.",
    unable="I can't do that. I only remember what you tell me.",
    heard_nothing="I didn't hear any words. Hold the button while you speak.",
    nothing_to_keep="I didn't catch anything to remember.",
    tap="Hold the button down while you speak.",
    stuck="The button has been down for {seconds} seconds, so I stopped listening and kept nothing.",
    could_not_save="I couldn't save that. The disk may be full.",
    went_wrong="Something went wrong. Please say that again.",
)
