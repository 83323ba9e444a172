"""The page's routes, and who may use them. They are not public."""

import io
import ipaddress
import socket
from collections import defaultdict
from pathlib import PurePath
from typing import Any
from urllib.parse import urlsplit

import soundfile
from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException

from audio.clips import decode_clip
from daemon.app import App
from daemon.control.notes import checked_rows
from daemon.control.session import Session
from daemon.errors import MynahError, describe
from daemon.memory.documents.reading import read_apart
from daemon.memory.records import Memory
from daemon.settings import PageSettings

# Not `identify`, so the page browses as the household does, and sees nothing private.
METHODS = frozenset(
    "say search memories show correct forget entities around stats status"
    " lists add_item tick scheduled schedule reschedule".split()
)
OPEN_TO_ALL = ("index", "static", "pair")
MAX_JSON_BYTES = 1 << 16
COOKIE, COOKIE_S = "mynah", 400 * 86_400
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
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
    sessions: dict[str, Session] = defaultdict(lambda: Session(app, at_the_box=False))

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
        return response

    @page.errorhandler(Exception)
    def as_json(error: Exception) -> tuple[Response, int]:
        if isinstance(error, HTTPException):
            return jsonify(error=error.description), error.code or 500
        return jsonify(error=describe(error)), 400 if isinstance(error, MynahError) else 500

    @page.get("/")
    def index() -> Response:
        return page.send_static_file("index.html")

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
        return jsonify(sessions[request.cookies[COOKIE]].dispatch(method, (), _arguments()))

    @page.post("/upload")
    def upload() -> dict[str, Any]:
        name, session = PurePath(request.args["name"]).name, Session(app, at_the_box=False)
        try:
            if (rows := checked_rows(name, request.get_data())) is not None:
                return {"outcome": "added" if session.take_in(rows) else "unchanged"}
            text = read_apart(name, request.get_data())
        except MynahError as error:
            raise MynahError(f"{name} {error}.".replace(" ,", ",", 1)) from None
        return {"outcome": session.add_document(name, text, again=True)}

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
    given = request.get_json()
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
