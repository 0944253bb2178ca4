"""A server of the tests' own on loopback, and a client for it."""

import http.client
import json
import secrets
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

from support import PATIENCE_SECONDS, running


@dataclass
class Server:
    url: str
    process: subprocess.Popen

    @property
    def address(self):
        parts = urlsplit(self.url)
        return parts.hostname, parts.port


@contextmanager
def serving(*arguments, **options):
    with running("serve", "--port", "0", *arguments, stdout=subprocess.PIPE, **options) as process:
        url = process.stdout.readline().decode().strip()
        assert url.startswith("http://127."), url or process.stderr.read()
        yield Server(url, process)


class Visitor:
    def __init__(self, server):
        self.server = server
        self.headers = {"Sideeye-Visitor": secrets.token_hex(16)}

    def connect(self):
        return http.client.HTTPConnection(*self.server.address, timeout=PATIENCE_SECONDS)

    def start(self, method, path, query=(), body=None, headers=None):
        """Returns the connection, with the request sent."""
        connection = self.connect()
        target = f"{path}?{urlencode(query, doseq=True)}" if query else path
        connection.request(method, target, body, {**self.headers, **(headers or {})})
        return connection

    def send(self, *request, **options):
        return finish(self.start(*request, **options))

    def upload(self, data, name="a.png"):
        reply = self.send("POST", "/api/picture", {"name": name}, data)
        assert reply.status == 201, reply.body
        return json.loads(reply.body)["id"]

    def view(self, picture, **query):
        return self.send("GET", "/api/view", {"picture": picture, **query})

    def remove(self, picture):
        return self.send("DELETE", "/api/picture", {"picture": picture})


def finish(connection):
    """Returns the response, with its `body`, and the `error` of a refusal."""
    try:
        response = connection.getresponse()
        response.body = response.read()
    finally:
        connection.close()
    is_refusal = response.status >= 400 and response.getheader("Content-Type") == "application/json"
    response.error = json.loads(response.body)["error"] if is_refusal else None
    return response
