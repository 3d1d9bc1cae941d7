"""What the server refuses. After each refusal it must still serve its user."""

import socket
import subprocess
import unittest
from pathlib import Path

from program import DEVICE, PROGRAM, TRIANGLE, USAGE
from served import ServedTest

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}
MOST_CONNECTIONS = 32


class SafetyTest(ServedTest):
    def setUp(self):
        super().setUp()
        self.serve()

    def tearDown(self):
        self.assertEqual(self.request("/")[0], 200)
        super().tearDown()

    def open_socket(self, sent=b""):
        opened = socket.create_connection(("127.0.0.1", self.port), timeout=120)
        self.addCleanup(opened.close)
        opened.sendall(sent)
        return opened

    def upload_head(self, name, size):
        target = f"/upload?token={self.token}&name={name}"
        return f"POST {target} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size}\r\n\r\n".encode()

    def uploaded(self):
        files = (path for path in self.uploads.rglob("*") if path.is_file())
        return sorted(str(path.relative_to(self.uploads)) for path in files)

    def assert_closed(self, connection):
        try:
            while connection.recv(4096):
                pass
        except ConnectionResetError:
            pass


class Access(SafetyTest):
    def statuses(self, headers=None, **query):
        """Of each kind of request."""
        headers = headers or {}
        return [
            self.request("/", headers=headers, **query)[0],
            self.request("/link.js", headers=headers, **query)[0],
            self.request("/nothing", headers=headers, **query)[0],
            self.request("/download", headers=headers, number=0, **query)[0],
            self.request(
                "/upload",
                b"",
                headers,
                name=f"{self.port}/{len(self.uploaded())}",
                **query,
            )[0],
            self.request("/link", headers=headers | UPGRADE, **query)[0],
        ]

    ADMITTED = (200, 200, 404, 404, 200, 101)

    def test_it_listens_on_loopback_alone(self):
        self.assertRegex(self.url, r"^http://127\.0\.0\.1:\d+/\?token=[0-9a-f]{32}$")
        self.assertRegex(
            self.tunnel, rf"^ssh -N -L {self.port}:127\.0\.0\.1:{self.port} \S+$"
        )
        tables = "".join(path.read_text() for path in Path("/proc/net").glob("tcp*"))
        rows = [line.split() for line in tables.splitlines()]
        bound = [
            row[1]
            for row in rows
            if row[3] == "0A" and row[1].endswith(f":{self.port:04X}")
        ]
        self.assertEqual(bound, [f"0100007F:{self.port:04X}"])

    def test_it_listens_where_it_is_told(self):
        self.serve("--listen", "127.0.0.2")
        self.assertRegex(self.url, r"^http://127\.0\.0\.2:")
        self.assertIn(f":127.0.0.2:{self.port} ", self.tunnel)
        self.assertEqual(tuple(self.statuses()), self.ADMITTED)
        self.assertEqual(self.statuses({"Host": "127.0.0.3"}), [403] * 6)

    def test_each_start_has_its_own_token_which_other_users_cannot_see(self):
        first = self.token
        for seen in ("cmdline", "environ"):
            self.assertNotIn(
                first.encode(),
                Path(f"/proc/{self.viewer.process.pid}/{seen}").read_bytes(),
            )
        self.assertNotIn(first, self.viewer.messages())
        self.serve()
        self.assertEqual(self.statuses(token=first), [403] * 6)

    def test_every_request_needs_the_token(self):
        page = self.connect()
        for token in (
            None,
            "",
            self.token[:-1],
            self.token + "0",
            "0" * 32,
            self.token.upper() + "x",
        ):
            self.assertEqual(self.statuses(token=token), [403] * 6, token)
        self.assertEqual(self.uploaded(), [])
        self.assert_in_charge(page)
        self.assertEqual(tuple(self.statuses()), self.ADMITTED)

    def test_the_host_must_be_this_machine(self):
        for host in (
            "viewer.example",
            f"localhost.example:{self.port}",
            "127.0.0.1.example",
            "192.0.2.1",
            "",
            "localhost:1@a.example",
        ):
            self.assertEqual(self.statuses({"Host": host}), [403] * 6, host)
        for host in ("localhost:9", "LOCALHOST", "[::1]:9"):
            self.assertEqual(
                tuple(self.statuses({"Host": host, "Origin": f"http://{host}"})),
                self.ADMITTED,
                host,
            )

    def test_other_pages_are_refused(self):
        own = f"http://127.0.0.1:{self.port}"
        for origin in (
            "http://viewer.example",
            "null",
            "http://127.0.0.1:1",
            own + "0",
            own + ".example",
            "x" * 5000,
        ):
            self.assertEqual(self.statuses({"Origin": origin}), [403] * 6, origin)
        self.assertEqual(tuple(self.statuses({"Origin": own})), self.ADMITTED)

    def test_no_path_reaches_a_file(self):
        self.write("secret.txt", "secret")
        for path in (
            "/secret.txt",
            "/../secret.txt",
            str(self.folder / "secret.txt"),
            "/page/link.js",
        ):
            self.assertEqual(self.request(path)[0], 404)
        for number in (-1, 0, 2**32, "secret.txt"):
            self.assertEqual(self.request("/download", number=number)[0], 404)

    def test_the_page_may_fetch_nothing_from_elsewhere(self):
        self.assertNotIn(b"//", self.request("/")[1])
        self.assertRegex(
            self.headers["Content-Security-Policy"],
            "^default-src 'none'; script-src 'self';",
        )
        self.assertEqual(self.headers["Referrer-Policy"], "same-origin")

    def test_a_port_that_is_taken_and_bad_flags(self):
        self.assert_fails(
            DEVICE,
            f"port {self.port}: Address already in use",
            "view",
            "--serve",
            str(self.port),
        )
        self.assert_fails(USAGE, "--serve", "view", "--serve", "65536")
        self.assert_fails(
            USAGE, "--listen needs --serve", "view", "--listen", "127.0.0.1"
        )

    def test_only_serving_loads_its_libraries_and_it_loads_no_others(self):
        loaded = Path(f"/proc/{self.viewer.process.pid}/maps").read_text()
        self.assertIn("libwebsockets", loaded)
        self.assertNotRegex(loaded, "libSDL|libX11|libwayland")
        for binary in (PROGRAM, Path(PROGRAM).with_name("libraysmith-view.so")):
            self.assertNotIn(b"websockets", subprocess.check_output(["ldd", binary]))


class Uploads(SafetyTest):
    def test_they_stay_in_their_folder(self):
        before = set(self.folder.rglob("*"))
        outside = str(self.folder / "escaped.obj")
        for name in (
            "../x",
            "a/../../x",
            "a/..",
            outside,
            "",
            ".",
            "a//b",
            "a/",
            "a/./b",
            "a/" + "b/" * 600 + "c",
        ):
            self.assertEqual(self.upload(name, "x"), 400, name)
        self.assertEqual(set(self.folder.rglob("*")), before)

    def test_odd_names_are_kept(self):
        names = [
            "a/%2e%2e%2fx",
            "a/-rf",
            "a/..\\x",
            "a/...",
            "a/1+1=2 & 椅子 #?.obj",
            "a/<b>",
            "a/~/x",
        ]
        for name in names:
            self.assertEqual(self.upload(name, name), 200, name)
            self.assertEqual((self.uploads / name).read_text(), name)
        self.assertEqual(self.uploaded(), sorted(names))
        self.assertEqual(self.uploads.stat().st_mode & 0o777, 0o700)

    def test_none_replaces_another(self):
        self.assertEqual(self.upload("a/b.obj", TRIANGLE), 200)
        for name in ("a/b.obj", "a", "a/b.obj/c"):
            self.assertEqual(self.upload(name, "x"), 400)
        self.assertEqual((self.uploads / "a/b.obj").read_text(), TRIANGLE)

    def test_one_that_is_too_large_or_has_no_length_is_refused_unread(self):
        for size, status in ((4 * 2**30 + 1, b"413"), (10**30, b"413"), (-1, b"411")):
            answer = self.open_socket(self.upload_head("a/b", size)).recv(4096)
            self.assertEqual(answer.split()[1], status)
        self.assertEqual(self.uploaded(), [])

    def test_one_that_breaks_off_leaves_nothing(self):
        connection = self.open_socket(self.upload_head("a/b.obj", 1000) + b"v 0 0 0\n")
        self.viewer.wait_until(lambda _: self.uploaded())
        self.assertNotIn("a/b.obj", self.uploaded())
        connection.close()
        self.viewer.wait_until(lambda _: not self.uploaded())

    def test_a_large_one_arrives_whole(self):
        data = bytes(range(251)) * 100_000
        self.assertEqual(self.request("/upload", data, name="a/b")[0], 200)
        self.assertTrue((self.uploads / "a/b").read_bytes() == data)


class Connections(SafetyTest):
    def test_a_bad_message_closes_that_connection_and_no_more(self):
        self.viewer.status("add sphere")
        refused = (
            ("{", 1008, "JSON array"),
            ("[]", 1008, "JSON array"),
            ('["quit"]', 1008, "no message"),
            ('["move",1]', 1008, "move: it must have 3 items"),
            ('["move",1,"2"]', 1008, "move: item 2 must be a number"),
            ('["move",1,1e300]', 1008, "move: item 2: must be from"),
            ('["size",100000,100,1]', 1008, "size: item 1: must be from 1 to 8192"),
            ('["size",100,100,0]', 1008, "size: item 3"),
            ('["shown",1000]', 1008, "not the next frame"),
            ('["text","\\u0000"]', 1008, "JSON array"),
            ('["drop","../..",0,0]', 1008, '".."'),
            ('["drop","nothing",0,0]', 1008, "nothing was uploaded"),
            ("[" * 60000, 1008, ""),
            (f'["text","{"x" * 65536}"]', 1009, "too large"),
        )
        upload = self.open_socket(self.upload_head("a/b", len(refused)))
        for message, code, cause in refused:
            with self.subTest(message[:30]):
                page = self.connect()
                page.link.send(message)
                farewell = page.wait_for_farewell()
                self.assertEqual(farewell[0], code)
                self.assertIn(cause, farewell[1])
            upload.sendall(b"x")
        self.assertIn(b" 200 ", upload.recv(4096))
        self.assertEqual(self.viewer.status()["selected"], ["Sphere"])

    def test_nonsense_and_long_headers_are_dropped(self):
        long = f"GET /?token={self.token} HTTP/1.1\r\nHost: localhost\r\nCookie: {'x' * 20000}\r\n\r\n"
        for sent in (bytes(range(256)) * 8, long.encode()):
            connection = self.open_socket(sent)
            try:
                self.assertNotIn(b" 200 ", connection.recv(4096))
            except ConnectionResetError:
                pass

    def test_requests_that_stall_are_dropped_and_a_quiet_page_is_not(self):
        page = self.connect()
        stalled = (b"", b"GET /", self.upload_head("a/b", 2) + b"1")
        for connection in [self.open_socket(sent) for sent in stalled]:
            self.assert_closed(connection)
        self.viewer.wait_until(lambda _: not self.uploaded())
        self.assert_in_charge(page)

    def test_strangers_cannot_crowd_the_user_out(self):
        page = self.connect()
        strangers = [self.open_socket(b"GET /") for _ in range(3 * MOST_CONNECTIONS)]
        self.assertEqual(self.request("/")[0], 200)
        for stranger in strangers[: 2 * MOST_CONNECTIONS]:
            stranger.settimeout(10)
            self.assert_closed(stranger)
        self.assert_in_charge(page)

    def test_connections_have_a_limit(self):
        held = [
            self.open_socket(self.upload_head(f"a/{i}", 1))
            for i in range(MOST_CONNECTIONS)
        ]
        self.viewer.wait_until(lambda _: len(self.uploaded()) == MOST_CONNECTIONS)
        self.assertRaises(ConnectionError, self.request, "/")
        for connection in held:
            connection.sendall(b"x")
            self.assertIn(b" 200 ", connection.recv(4096))
            connection.close()
        self.viewer.wait_until(
            lambda _: all(name[2] != "." for name in self.uploaded())
        )


if __name__ == "__main__":
    unittest.main()
