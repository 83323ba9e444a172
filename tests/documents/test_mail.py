"""E-mails, with what they quote and carry."""

from email.message import EmailMessage

import pytest

from daemon.errors import MynahError
from tests.documents.making import ics, read, take


def mail(body, subject="Boiler service", **headers):
    message = EmailMessage()
    message["From"], message["Date"] = "Zoë <zoe@example.org>", "Tue, 24 Feb 2026 10:00:00 +0000"
    for name, value in ({"Subject": subject} | headers).items():
        message[name.replace("_", "-")] = value
    message.set_content(body, charset="iso-8859-1", cte="quoted-printable")
    return message


def test_an_email_answers_with_its_own_words(talk):
    message = mail("The service costs £85.")
    message.add_alternative("<p>The service costs <b>£85</b>.</p>", subtype="html")
    assert read("a.eml", message) == [
        "# Boiler service",
        "Sent by: Zoë <zoe@example.org>",
        "Sent on: 2026-02-24",
        "The service costs £85.",
    ]
    take(talk, "a.eml", bytes(message))
    assert "£85" in talk.answer("how much does the boiler service cost")


def test_what_a_reply_quotes_is_kept_apart_and_a_figure_that_it_puts_right_is_left_out(talk):
    body = "The service is £95 now.\n\nOn 3 May, Al wrote:\n> Is the service £85?\n>\n> The gate code is 4410."
    *_, own, heading, quoted = read("a.eml", mail(body))
    assert (own, heading[:3], quoted) == ("The service is £95 now.", "## ", "The gate code is 4410.")
    assert take(talk, "a.eml", bytes(mail(body)))["left_out"] == ["Quoted lines that the reply may have put right: 1."]
    assert "Is the service £85?" in read("a.eml", mail(body, "Fwd: Boiler"))


def test_attachments_are_read_and_one_that_cannot_be_is_counted(talk):
    message = mail("See these.")
    message.add_attachment("The deposit is 40 pounds.", filename="terms.txt")
    message.add_attachment(
        ics("UID:vet-0001 SUMMARY:Vet DTSTART:20260306T101500"), subtype="calendar", filename="invite.ics"
    )
    message.add_attachment(b"\0\1\2", maintype="application", subtype="pdf", filename="broken.pdf")
    result = take(talk, "a.eml", bytes(message))
    assert (result["added"], result["left_out"]) == (1, ["Attachments that can't be read: 1."])
    assert "40 pounds" in talk.answer("how much is the deposit")


def test_a_file_that_is_no_email_is_refused():
    with pytest.raises(MynahError, match="not an e-mail"):
        read("a.eml", "just some words")
