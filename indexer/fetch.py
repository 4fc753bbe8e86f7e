"""How pagesieve presents itself to web servers, and fetching one page outside a crawl."""

from importlib.metadata import version

import requests

from pagesieve.plugin.errors import PagesieveError

NAME = "pagesieve"
MAX_RESPONSE = 32 << 20
TIMEOUT = 60


def user_agent(contact: str) -> str:
    return f"{NAME}/{version(NAME)}" + (f" (+{' '.join(contact.split())})" if contact else "")


def fetch(url: str, contact: str) -> tuple[bytes, str]:
    """The body and its content type."""
    try:
        with requests.get(url, headers={"User-Agent": user_agent(contact)}, timeout=TIMEOUT, stream=True) as response:
            if response.status_code != 200:
                raise PagesieveError(f"{url} answered {response.status_code} {response.reason}. Check the address.")
            body = bytearray()
            for chunk in response.iter_content(1 << 16):
                body += chunk
                if len(body) > MAX_RESPONSE:
                    raise PagesieveError(f"{url} is larger than {MAX_RESPONSE >> 20} MiB, the limit for one page.")
            return bytes(body), response.headers.get("Content-Type", "")
    except requests.exceptions.SSLError:
        raise PagesieveError(f"The certificate of {url} is not trusted. Check the address.") from None
    except requests.RequestException:
        raise PagesieveError(f"{url} did not answer. Check the address.") from None
