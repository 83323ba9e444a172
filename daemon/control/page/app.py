"""The page's routes, and who may use them. They are not public."""

import io
import ipaddress
import socket
import threading
from collections import defaultdict
from pathlib import PurePath
from urllib.parse import urlsplit

import soundfile
from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException

from audio.clips import decode_clip
from daemon.control import Json
from daemon.control.parts import Parts
from daemon.control.session import Session
from daemon.errors import MynahError, describe
from daemon.memory.documents.reading import read_apart
from daemon.settings import PageSettings

# Not `identify`, so the page browses as the household does, and sees nothing private.
METHODS = frozenset("say search memories show correct forget lists entities around stats status".split())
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


def make_app(parts: Parts, settings: PageSettings) -> Flask:
    app = Flask(__name__)
    names = {
        "localhost",
        socket.gethostname().lower(),
        f"{socket.gethostname().lower()}.local",
        *map(str.lower, settings.names),
    }
    # Each browser has its own conversation, and takes one turn at a time.
    sessions: dict[str, tuple[Session, threading.Lock]] = defaultdict(lambda: (Session(parts), threading.Lock()))

    def call(method: str, arguments: Json) -> Json:
        session, lock = sessions[request.cookies[COOKIE]]
        with lock:
            return session.call(method, **arguments)

    @app.before_request
    def guard() -> None:
        if not _names_this_box(request.host, names):
            abort(421, "That is not this box's name or address. Add it to page.names if it should be.")
        # A browser names its origin on every POST, so one that names none is refused too.
        origin = request.headers.get("Origin", "" if request.method == "POST" else None)
        if origin is not None and urlsplit(origin).netloc != request.host:
            abort(403, "Only the page itself may ask this.")
        if request.endpoint not in OPEN_TO_ALL and not parts.pairing.admits(request.cookies.get(COOKIE, "")):
            abort(401, "This browser is not paired.")

    @app.after_request
    def with_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(Exception)
    def as_json(error: Exception) -> tuple[Response, int]:
        if isinstance(error, HTTPException):
            return jsonify(error=error.description), error.code or 500
        return jsonify(error=describe(error)), 400 if isinstance(error, MynahError) else 500

    @app.get("/")
    def index() -> Response:
        return app.send_static_file("index.html")

    @app.post("/pair")
    def pair() -> Response:
        token = parts.pairing.redeem(str(_arguments().get("code")))
        if token is None:
            abort(
                403,
                "That code is wrong or used up. A code lasts five minutes and three tries: ask the box for another.",
            )
        response = jsonify({})
        response.set_cookie(COOKIE, token, max_age=COOKIE_S, httponly=True, samesite="Strict")
        return response

    @app.post("/api/<method>")
    def api(method: str) -> Json:
        return call(method, _arguments()) if method in METHODS else abort(404)

    @app.post("/upload")
    def upload() -> Json:
        name = PurePath(request.args["name"]).name
        try:
            text = read_apart(name, request.get_data())
        except MynahError as error:
            raise MynahError(f"{name} {error}.") from None
        return Session(parts).call("add_document", path=name, text=text, again=True)

    @app.get("/clip/<id>")
    def clip(id: str) -> Response:
        """As WAV, since not every phone plays Opus."""
        household, sound = parts.journal.view(None), io.BytesIO()
        opus = next((household.clip(memory) for memory in household.get([id]) if not memory.forgotten_at), None)
        soundfile.write(sound, *decode_clip(opus or abort(404)), format="WAV")
        response = Response(sound.getvalue(), mimetype="audio/wav")
        response.make_conditional(request, accept_ranges=True, complete_length=len(sound.getvalue()))
        return response

    return app


def _arguments() -> Json:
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
