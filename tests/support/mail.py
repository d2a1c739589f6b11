"""A real mail server on loopback, which keeps what it is sent."""

import email
import email.policy
import re

from aiosmtpd.controller import Controller

from tests.support.program import free_port, wait_until


class Mail:
    """`options` are aiosmtpd's."""

    def __init__(self, **options):
        self.envelopes = []
        self.port = free_port()
        self.controller = Controller(
            self, "127.0.0.1", self.port, server_hostname="mail.test", ready_timeout=60, **options
        )
        self.env = {
            "MAIL_SERVER": "127.0.0.1",
            "MAIL_PORT": str(self.port),
            "MAIL_FROM": "askdb@example.test",
        }

    async def handle_DATA(self, server, session, envelope):
        self.envelopes.append(envelope)
        return "250 OK"

    def take(self, address):
        """Waits for the next message to `address`."""
        wait_until(lambda: any(e.rcpt_tos == [address] for e in self.envelopes))
        envelope = next(e for e in self.envelopes if e.rcpt_tos == [address])
        self.envelopes.remove(envelope)
        return email.message_from_bytes(envelope.content, policy=email.policy.default)

    def take_code(self, address):
        return re.search(r"\b\d{6}\b", self.take(address).get_content())[0]

    def __enter__(self):
        self.controller.start()
        return self

    def __exit__(self, *_):
        self.controller.stop()
