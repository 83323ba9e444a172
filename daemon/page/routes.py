"""The page's routes, and who may use them. They are not public."""

import io
import ipaddress
import json
import socket
from collections import defaultdict
from collections.abc import Callable
from pathlib import PurePath
from typing import Any
from urllib.parse import urlsplit

import soundfile
from flask import Flask, Response, abort, jsonify, request

from audio.clips import decode_clip
from daemon.app import App
from daemon.documents.reading import reads_pictures
from daemon.journal.records import Memory
from daemon.page.health import Checkup
from daemon.page.receipts import Receipts
from daemon.page.session import PageSession
from daemon.page.wording import labels, refusal
from daemon.settings import PageSettings

# Not `identify`, so the page browses as the household does, and sees nothing private.
METHODS = frozenset(
    "say marks search find memories show correct undo_correction still_holds forget forget_sentences doubts"
    " mend_at undo_mending entities around card rename split stats status pulse index_passages lists"
    " add_item tick scheduled schedule leave_message reschedule undo_schedule".split()
)
CODE = ("index", "static", "words")
OPEN_TO_ALL = (*CODE, "pair")
MAX_JSON_BYTES = 1 << 16
COOKIE, COOKIE_S = "mynah", 400 * 86_400
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def make_page(app: App, settings: PageSettings) -> Flask:
    page = Flask(__name__)
    names = {
        "localhost",
        socket.gethostname().lower(),
        f"{socket.gethostname().lower()}.local",
        *map(str.lower, settings.names),
    }
    # Each browser has its own conversation.
    sessions: dict[str, PageSession] = defaultdict(lambda: PageSession(app))
    receipts, checkup = Receipts(app.home.folder / "receipts"), Checkup(app)
    reading: dict[str, dict[str, int]] = {}

    def once(work: Callable[[], Any]) -> Response:
        """A request that bears the key of an earlier one gets that one's result."""
        key = request.headers.get("Idempotency-Key")
        return jsonify(receipts.once(f"{request.cookies[COOKIE]} {request.path} {key}", work) if key else work())

    @page.before_request
    def guard() -> None:
        if not _names_this_box(request.host, names):
            abort(421, "That is not this box's name or address. Add it to page.names if it should be.")
        # A browser names its origin on every POST, so one that names none is refused too.
        origin = request.headers.get("Origin", "" if request.method == "POST" else None)
        if origin is not None and urlsplit(origin).netloc != request.host:
            abort(403, "Only the page itself may ask this.")
        if request.endpoint not in OPEN_TO_ALL and not app.pairing.admits(request.cookies.get(COOKIE, "")):
            abort(401, "This browser is not paired.")

    @page.after_request
    def with_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        # A phone may keep the code, so that a tab that it put to sleep can wake up in the shop.
        response.headers["Cache-Control"] = "no-cache" if request.endpoint in CODE else "no-store"
        return response

    @page.errorhandler(Exception)
    def as_json(error: Exception) -> tuple[Response, int]:
        status, words = refusal(error, app.language)
        return jsonify(error=words), status

    @page.get("/")
    def index() -> Response:
        return page.send_static_file("index.html")

    @page.get("/words.js")
    def words() -> Response:
        given = json.dumps({"code": app.language.code, "labels": labels(app.language), "pictures": reads_pictures()})
        return Response(f"export default {given};", mimetype="text/javascript")

    @page.post("/pair")
    def pair() -> Response:
        token = app.pairing.redeem(str(_arguments().get("code")))
        if token is None:
            abort(
                403,
                "That code is wrong or used up. A code lasts five minutes and three tries: ask the box for another.",
            )
        response = jsonify({})
        response.set_cookie(COOKIE, token, max_age=COOKIE_S, httponly=True, samesite="Strict")
        return response

    @page.post("/api/<method>")
    def api(method: str) -> Response:
        if method not in METHODS:
            abort(404)
        # A session takes one call at a time, and a slow reply must not hold up the rest of the page.
        session, given = sessions[request.cookies[COOKIE]] if method == "say" else PageSession(app), _arguments()
        return once(lambda: session.dispatch(method, (), given))

    @page.post("/api/health")
    def health() -> Response:
        return jsonify(checkup.report())

    @page.post("/upload")
    def upload() -> Response:
        name, content = PurePath(request.args["name"]).name, request.get_data()
        replace, keep_both = request.args.get("replace", ""), "keep_both" in request.args
        browser = request.cookies[COOKIE]

        def progress(done: int, total: int) -> None:
            reading[browser] = {"done": done, "of": total}

        try:
            return once(lambda: PageSession(app).upload(name, content, replace, progress, keep_both=keep_both))
        finally:
            reading.pop(browser, None)

    @page.post("/api/reading")
    def pictures_read() -> Response:
        """How far this browser's upload is."""
        return jsonify(reading.get(request.cookies[COOKIE], {}))

    @page.post("/transcript/<id>")
    def correct_document(id: str) -> Response:
        """Not as JSON, since a long scan's text is more than that may hold."""
        return once(lambda: PageSession(app).correct_document(id, request.get_data(as_text=True)))

    @page.get("/calendar.ics")
    def calendar() -> Response:
        return Response(PageSession(app).export_calendar(), mimetype="text/calendar")

    @page.get("/clip/<id>")
    def clip(id: str) -> Response:
        """As WAV, since not every phone plays Opus."""
        household, sound = app.journal.view(at_the_box=False), io.BytesIO()
        opus = next((household.clip(memory) for memory in household.get([id], Memory) if not memory.forgotten_at), None)
        soundfile.write(sound, *decode_clip(opus or abort(404)), format="WAV")
        response = Response(sound.getvalue(), mimetype="audio/wav")
        response.make_conditional(request, accept_ranges=True, complete_length=len(sound.getvalue()))
        return response

    return page


def _arguments() -> dict[str, Any]:
    request.max_content_length = MAX_JSON_BYTES
    given = request.get_json(silent=True)
    return given if isinstance(given, dict) else abort(400, "The request should be a JSON object.")


def _names_this_box(host: str, names: set[str]) -> bool:
    """Any other name may be a stranger's, pointed here to get round the browser's rules."""
    try:
        if (name := urlsplit(f"//{host}").hostname or "") in names:
            return True
        address = ipaddress.ip_address(name)
        with socket.socket(socket.AF_INET6 if address.version == 6 else socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.bind((name, 0))  # possible only for one of the box's own addresses, and it sends nothing
    except (ValueError, OSError):
        return False
    return not (address.is_unspecified or address.is_multicast)
