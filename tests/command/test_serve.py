"""The server as a client sees it: views, guards, limits and load. All of it stays on loopback."""

import io
import json
import random
import re
import resource
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from designs import make_button
from PIL import Image
from serving import Visitor, finish, serving
from support import make_picture, refusal, run, wait_until

MB = 1 << 20


def png(width=64, height=48, mode="RGB"):
    data = io.BytesIO()
    (Image.effect_noise((width, height), 60) if mode == "RGB" else Image.new(mode, (width, height))).convert(
        mode
    ).save(data, "PNG")
    return data.getvalue()


@pytest.fixture(scope="module")
def server():
    with serving("--host-name", "studio.test") as started:
        yield started


@pytest.fixture
def visitor(server):
    return Visitor(server)


def test_a_saved_view_is_what_foveate_writes(visitor):
    make_picture("a@2x.png")
    picture = visitor.upload(Path("a@2x.png").read_bytes(), "a@2x.png")
    reply = visitor.view(picture, at="20,30", seed=3, fovea="0.5deg", screen="laptop", use="save")
    run(
        "foveate",
        "a@2x.png",
        "--at",
        "20,30",
        "--seed",
        "3",
        "--fovea",
        "0.5deg",
        "--screen",
        "laptop",
        "-o",
        "b.png",
    )
    saved, written = Image.open(io.BytesIO(reply.body)), Image.open("b.png")
    assert saved.tobytes() == written.tobytes()
    assert json.loads(saved.text["Comment"]).items() <= json.loads(written.text["Comment"]).items()
    assert "2x picture" in json.loads(reply.getheader("Sideeye-View"))["setup"]
    assert reply.getheader("Cache-Control") == "no-store"


def test_fgn_is_served_up_to_its_own_limit(visitor):
    picture = visitor.upload(Path(make_picture("a.png", 32, 24)).read_bytes())
    reply = visitor.view(picture, model="fgn", fovea=4, use="save")
    run("foveate", "a.png", "--model", "fgn", "--fovea", "4", "-o", "b.png")
    assert Image.open(io.BytesIO(reply.body)).tobytes() == Image.open("b.png").tobytes()
    assert visitor.view(visitor.upload(png(2000, 1300, "1")), model="fgn").status == 413


def test_a_comparison_has_the_commands_figures(visitor):
    box = make_button("a.png", cluttered=True)
    picture = visitor.upload(Path("a.png").read_bytes())
    query = {"picture": [picture] * 2, "region": f"buy={box}", "at": "B:-200,0", "seeds": 3, "map": "2x1"}
    lines = [json.loads(line) for line in visitor.send("GET", "/api/compare", query).body.splitlines()]
    assert [(line["done"], line["total"]) for line in lines] == [(done, 10) for done in range(1, 11)]
    assert [line["done"] for line in lines if "findings" in line] == [6, 10]
    options = [f"--{name}={value}" for name, value in query.items() if name != "picture"]
    assert lines[-1]["csv"] == run("compare", "a.png", "a.png", *options, "-o", "-").stdout.decode()


def test_it_listens_on_loopback_only(server):
    port = f"{server.address[1]:04X}"
    sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    assert [row[1] for row in sockets if row[1].endswith(port) and row[3] == "0A"] == [f"0100007F:{port}"]


def test_it_can_listen_at_another_address():
    with serving("--listen", "127.0.0.2") as other:
        assert other.address[0] == "127.0.0.2"
        assert Visitor(other).send("GET", "/").status == 200


def test_wrong_usage(server):
    assert "is taken" in refusal("serve", "--port", str(server.address[1]), status=1)
    assert "numeric address" in refusal("serve", "--listen", "localhost", status=2)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9"}, 200),
        ({"Host": "Studio.test", "Origin": "https://studio.test"}, 200),
        ({"Host": "other.test"}, 403),
        ({"Host": "localhost.other.test"}, 403),
        ({"Host": "localhost:80@other.test"}, 403),
        ({"Host": "[::1"}, 403),
        ({"Host": "x" * 300}, 403),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sideeye-Visitor": "short"}, 403),
    ],
)
def test_other_hosts_and_origins_are_refused(visitor, headers, status):
    assert visitor.send("GET", "/api/tool", headers=headers).status == status


def test_the_page_is_guarded_too_and_no_preflight_is_granted(visitor):
    assert visitor.send("GET", "/", headers={"Host": "other.test"}).status == 403
    assert "default-src 'self'" in visitor.send("GET", "/").getheader("Content-Security-Policy")
    reply = visitor.send("OPTIONS", "/api/picture", headers={"Origin": "http://other.test"})
    assert (reply.status, reply.getheader("Access-Control-Allow-Origin")) == (403, None)


@pytest.mark.parametrize(
    "path", ["/../CMakeLists.txt", "/samples/../web.md", "/tsconfig.json", "/api/", "/api/x"]
)
def test_only_the_pages_own_files_are_served(visitor, path):
    assert visitor.send("GET", path).status == 404


def test_a_visitor_cannot_reach_anothers_picture(server, visitor):
    picture = visitor.upload(png())
    other = Visitor(server)
    for route in ("picture", "view", "compare", "logos"):
        assert other.send("GET", f"/api/{route}", {"picture": picture}).status == 404
    assert other.remove(picture).status == 404
    own = other.upload(png())
    first, second, again = visitor.view(picture), other.view(own), visitor.view(picture)
    assert first.body == again.body != second.body
    assert visitor.remove(picture).status == 200
    assert visitor.view(picture).status == 404


@pytest.mark.parametrize(
    ("query", "status", "complaint"),
    [
        ({"model": "weights/fast.safetensors"}, 400, "a model's name"),
        ({"at": "nan,1"}, 400, "expected X,Y"),
        ({"output": "b.png"}, 400, "unknown setting 'output'"),
        ({"screen": "car", "fov": 60}, 400, "only one of"),
        ({"fovea": 5000}, 413, "past the limit of 600 px"),
    ],
)
def test_bad_settings_are_refused_by_name(visitor, query, status, complaint):
    reply = visitor.view(visitor.upload(png()), **query)
    assert reply.status == status
    assert complaint in reply.error


@pytest.mark.parametrize(
    ("body", "headers", "status", "complaint"),
    [
        (lambda: None, {"Content-Length": str(32 * MB + 1)}, 413, "32 MB"),
        (lambda: None, {"Transfer-Encoding": "chunked"}, 411, "its length"),
        (lambda: png(8000, 5001, "1"), {}, 413, "40 million pixels"),
        (lambda: png(8000, 5001, "1")[:200], {}, 413, "40 million pixels"),  # so it was not decoded
        (lambda: png(1, 16384, "1"), {}, 413, "16383 px a side"),
        (lambda: png()[:200], {}, 415, "PNG"),
        (lambda: b"", {}, 415, "empty"),
    ],
)
def test_bad_uploads_are_refused(visitor, body, headers, status, complaint):
    reply = visitor.send("POST", "/api/picture", body=body(), headers=headers)
    assert reply.status == status
    assert complaint in reply.error


def test_the_number_and_memory_of_uploads_are_bounded():
    def refused(visitor, data):
        reply = visitor.send("POST", "/api/picture", body=data)
        assert reply.status == 507
        return reply.error

    small, large = png(), png(6000, 6000, "1")
    with serving() as server:
        visitors = [Visitor(server) for _ in range(9)]
        pictures = [visitors[0].upload(large) for _ in range(4)]
        assert "512 MB" in refused(visitors[1], large)
        for picture in pictures:
            visitors[0].remove(picture)
        for visitor in visitors[:8]:
            for _ in range(16):
                visitor.upload(small)
        assert "16 pictures open" in refused(visitors[0], small)
        assert "128 pictures" in refused(visitors[8], small)


def test_uploads_in_flight_are_bounded(server, visitor):
    def status():
        return visitor.send("POST", "/api/picture", body=b"x").status

    with ExitStack() as stack:
        for _ in range(4):
            headers = {"Content-Length": str(32 * MB), "Expect": "100-continue"}
            connection = stack.enter_context(closing(visitor.start("POST", "/api/picture", headers=headers)))
            assert b"100 Continue" in connection.sock.recv(100)
        assert status() == 503
    wait_until(lambda: status() == 415, server.process)


def test_nothing_is_written_for_an_upload():
    """Once it has started, the server is not allowed to write one byte to any file."""
    with serving() as server:
        visitor = Visitor(server)
        visitor.view(visitor.upload(png()), at="-200,0")
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, 0))
        picture = visitor.upload(png(700, 600))
        assert visitor.send("GET", "/api/picture", {"picture": picture}).status == 200
        assert visitor.view(visitor.upload(png()), at="-200,0", use="save").status == 200


def test_the_pointer_overtakes_a_slow_background_view_and_abandoned_work_stops(server, visitor):
    large, small = visitor.upload(png(1600, 1600)), visitor.upload(png())
    with closing(
        visitor.start("GET", "/api/view", {"picture": large, "model": "ttm", "use": "grid"})
    ) as slow:
        for _ in range(5):
            assert visitor.view(small).status == 200
        slow.sock.setblocking(False)
        with pytest.raises(BlockingIOError):
            slow.sock.recv(1)
    endless = {"picture": [small] * 6, "region": "a=1,1,9,9", "map": "64x64", "model": "blur"}
    with ExitStack() as stack:
        for _ in range(4):
            response = stack.enter_context(
                closing(visitor.start("GET", "/api/compare", endless))
            ).getresponse()
            assert stack.enter_context(response).status == 200
        assert "4 comparisons are running" in visitor.send("GET", "/api/compare", endless).error
    brief = {"picture": small, "seeds": 3, "model": "blur"}
    wait_until(lambda: visitor.send("GET", "/api/compare", brief).status == 200, server.process)


def test_a_background_view_that_the_pointer_interrupts_comes_out_the_same(visitor):
    large, small = visitor.upload(png(700, 500)), visitor.upload(png())
    expected = visitor.view(large, use="grid").body, visitor.view(small).body
    for _ in range(3):
        background = visitor.start("GET", "/api/view", {"picture": large, "use": "grid"})
        pointer = visitor.view(small)
        assert (finish(background).body, pointer.body) == expected


class Client(Visitor):
    """Each of its acts is one request: good, bad or abandoned."""

    def __init__(self, server, seed):
        super().__init__(server)
        self.chance = random.Random(seed)
        self.data = png(160, 120)
        self.picture = self.upload(self.data)
        self.spare = None

    def look(self):
        use = self.chance.choice(["pointer", "grid", "save"])
        model = self.chance.choice(["fast", "blur", "blur", "blur"])
        assert (
            self.view(self.picture, at=f"{self.chance.randrange(160)},9", use=use, model=model).status == 200
        )

    def upload_or_remove(self):
        if self.spare:
            assert self.remove(self.spare).status == 200
        self.spare = None if self.spare else self.upload(self.data)

    def read_the_page(self):
        assert self.send("GET", "/samples/sample.png").status == 200

    def ask_badly(self):
        route = self.chance.choice(["view", "compare", "logos"])
        assert self.send("GET", f"/api/{route}", {"picture": self.picture, "seed": "x"}).status in (400, 503)

    def upload_damage(self):
        assert self.send("POST", "/api/picture", body=self.data[: self.chance.randrange(9000)]).status == 415

    def send_noise(self):
        with socket.create_connection(self.server.address) as connection:
            connection.sendall(self.chance.randbytes(self.chance.randrange(2000)) + b"\r\n\r\n")

    def abandon_an_upload(self):
        self.start("POST", "/api/picture", body=self.data, headers={"Content-Length": str(MB)}).close()

    def abandon_a_view(self):
        self.start("GET", "/api/view", {"picture": self.picture, "model": "blur"}).close()

    def abandon_a_study(self):
        query = {"picture": [self.picture] * 2, "region": "a=9,9,30,30", "model": "blur"}
        with (
            closing(self.start("GET", "/api/compare", query)) as connection,
            connection.getresponse() as response,
        ):
            assert response.status in (200, 503)

    def act(self, times):
        acts = [self.look, self.upload_or_remove, self.read_the_page, self.ask_badly, self.upload_damage]
        acts += [self.send_noise, self.abandon_an_upload, self.abandon_a_view, self.abandon_a_study]
        for _ in range(times):
            self.chance.choice(acts)()


def usage(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    files = len(list(Path(f"/proc/{process.pid}/fd").iterdir()))
    return int(re.search(r"RssAnon:\s*(\d+)", status)[1]) / 1024, files


def test_eight_clients_with_2000_mixed_requests_leave_it_answering_with_flat_memory():
    with serving() as server, ThreadPoolExecutor(8) as pool:
        _, idle_files = usage(server.process)
        clients = [Client(server, seed) for seed in range(8)]
        before = clients[0].view(clients[0].picture).body

        def megabytes_after(times):
            list(pool.map(lambda client: client.act(times), clients))
            wait_until(lambda: usage(server.process)[1] <= idle_files, server.process)
            return usage(server.process)[0]

        warm = megabytes_after(50)
        after = megabytes_after(250)
        print(f"memory: {warm:.1f} MB, then {after:.1f} MB")
        assert after < warm + 5  # a leak of one picture by any one act would be 13 MB
        assert clients[0].view(clients[0].picture).body == before
