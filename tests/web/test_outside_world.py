"""The app beside real outside programs: a QR reader, an HTTPS proxy, a second browser engine and a mean system."""

import http.client
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager, suppress

import pytest
from web.people import make_event, token_of
from web.support import PHONE, need
from web.wire import Served, Visitor

from reva.web.access import keys

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
        location / {{ proxy_pass {app}; }}
    }}
}}
"""


def program(name):
    return need(shutil.which(name) or shutil.which(name, path="/usr/sbin"), f"{name} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def listening(command, port, **options):
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield
        finally:
            os.killpg(process.pid, 15)


def score_one(phone):
    phone.get_by_role("button", name="Sign in").click()
    for name in ("mark0", "mark1"):
        phone.locator(f"[name={name}][value='7']").check()
    with phone.expect_response(lambda response: response.request.method == "POST"):
        phone.get_by_role("button", name="Submit").click()


def test_a_printed_card_s_code_signs_its_judge_in(organiser_page, new_page, tmp_path):
    event, desk = make_event(judges=2), organiser_page
    desk.goto(f"/events/{event.pk}/judges/")
    desk.locator("[formaction$='/cards/']").click()
    desk.wait_for_selector(".pass")
    desk.emulate_media(media="print")
    desk.locator(".pass", has_text="judge-2").screenshot(path=tmp_path / "card.png")
    read = subprocess.run([program("zbarimg"), "--raw", "-q", "--nodbus", tmp_path / "card.png"], capture_output=True)
    phone = new_page(PHONE)
    phone.goto(read.stdout.decode().strip())
    phone.get_by_role("button", name="Sign in").click()
    phone.get_by_text("judge-2").first.wait_for()


def test_a_judge_scores_through_nginx_over_https(tmp_path, new_page):
    port, certify = free_port(), "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem"
    subprocess.run([program("openssl"), *certify.split()], cwd=tmp_path, check=True, capture_output=True)
    with Served(tmp_path / "data", "") as plain:
        organiser = Visitor(plain.url, plain.token)
        token = organiser.start_event(entries=3, judges=1)["judge-0"]
    with Served(tmp_path / "data", "", "--public-url", f"https://localhost:{port}") as served:
        (tmp_path / "nginx.conf").write_text(NGINX.format(port=port, app=served.url))
        with listening([program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"], port):
            organiser.url = served.url
            phone = new_page(PHONE, ignore_https_errors=True)
            phone.goto(f"https://localhost:{port}/in/#{token}")
            score_one(phone)
            assert all(cookie["secure"] for cookie in phone.context.cookies())
            assert [score.split(",", 2)[2] for score in organiser.saved_scores()] == ["7.0,7.0"]


def test_a_judge_scores_in_webkit(live_server):
    from selenium.webdriver import Remote, WebKitGTKOptions
    from selenium.webdriver.remote.client_config import ClientConfig
    from selenium.webdriver.remote.remote_connection import RemoteConnection
    from selenium.webdriver.support.wait import WebDriverWait

    event, port, options = make_event(), free_port(), WebKitGTKOptions()
    # WebKit's own sandbox needs rights that a container lacks, and it loads nothing here but this app.
    environment = os.environ | {"WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS": "1", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    driver = [program("xvfb-run"), "-a", program("WebKitWebDriver"), f"--port={port}"]
    connection = RemoteConnection(client_config=ClientConfig(f"http://127.0.0.1:{port}"))
    with listening(driver, port, env=environment), Remote(connection, options=options) as phone:
        phone.implicitly_wait(30)
        phone.set_window_size(450, 900)
        phone.get(keys.link(live_server.url, token_of(event.judges.first())))
        phone.find_element("xpath", "//button[contains(., 'Sign in')]").click()
        entry = "return document.querySelector('[data-entry]')?.dataset.entry"
        first = WebDriverWait(phone, 30).until(lambda _: phone.execute_script(entry))
        phone.find_element("xpath", "//label[input[@name='mark0'][@value='7']]").click()
        phone.find_element("xpath", "//button[contains(., 'Submit')]").click()
        WebDriverWait(phone, 30).until(lambda _: phone.execute_script(entry) not in (None, first))
        assert phone.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    assert list(event.lines.filter(kind="score").values_list("marks", flat=True)) == [[7]]


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such limit")
@pytest.mark.parametrize("limit", ["-S -n 256", "-n 256"], ids=["as on macOS", "and not to be raised"])
def test_more_phones_than_open_files_are_all_served(tmp_path, limit):
    served = Served(tmp_path, "")
    served.command = ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh", *served.command]
    with served, ExitStack() as held:
        for _ in range(262):
            phone = held.enter_context(closing(http.client.HTTPConnection(served.url[7:], timeout=60)))
            phone.request("GET", "/static/web/base.css")
            response = phone.getresponse()
            assert response.status == 200 and b"{" in response.read()
