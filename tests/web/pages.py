"""What a person does in a browser."""

from playwright.sync_api import expect
from web.support import DESKTOP, PHONE, check_page

expect.set_options(timeout=30_000)


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def go(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def check_both_sizes(page, name):
    for size in (PHONE, DESKTOP):
        page.set_viewport_size(size)
        check_page(page, name)


def give(phone, *marks):
    for position, mark in enumerate(marks):
        phone.locator(f"[name=mark{position}][value='{mark}']").click()
