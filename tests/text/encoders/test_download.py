import http.server
import os
import subprocess
import sys
import threading

FETCH = """
from neat.errors import NeatError
from neat.text.encoders.files import model_folder
try:
    model_folder("some/model")
except NeatError as error:
    print(error)
"""


class CutShort(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Length", "1000")
        self.end_headers()
        self.wfile.write(b"{")


def test_a_download_that_is_cut_short_is_explained(tmp_path):
    with http.server.HTTPServer(("127.0.0.1", 0), CutShort) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        environment = {k: v for k, v in os.environ.items() if not k.startswith("HF_")}
        environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "NO_PROXY": "*"}
        environment |= {"HF_HOME": str(tmp_path), "no_proxy": "*"}
        done = subprocess.run([sys.executable, "-c", FETCH], env=environment, capture_output=True)
        hub.shutdown()
    assert b"could not be downloaded" in done.stdout, done.stderr
