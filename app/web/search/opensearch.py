"""The OpenSearch 1.1 description, by which a browser adds the portal to its search engines."""

from xml.etree.ElementTree import Element, SubElement, tostring

from pagesieve.app.web.portal_name import portal_name, short_name
from pagesieve.app.web.visit import Visit
from pagesieve.plugin.text.words import normalise

DESCRIPTION_TYPE = "application/opensearchdescription+xml"
SUGGESTIONS_TYPE = "application/x-suggestions+json"

_NAMESPACE = "http://a9.com/-/spec/opensearch/1.1/"
_SEARCHES = {
    "text/html": "/",
    "application/atom+xml": "/feed",
    SUGGESTIONS_TYPE: "/opensearch/suggest",
}
"""For each type of answer, the path that gives it."""


def render_description(visit: Visit) -> bytes:
    """Write the description as an XML document."""
    name = normalise(portal_name(visit))  # This takes out the characters that XML forbids.

    description = Element("OpenSearchDescription", xmlns=_NAMESPACE)
    SubElement(description, "ShortName").text = short_name(name)
    SubElement(description, "Description").text = name
    SubElement(description, "InputEncoding").text = "UTF-8"
    SubElement(description, "Image").text = visit.full_url("/logo")
    for media_type, path in _SEARCHES.items():
        template = visit.full_url(path) + "?q={searchTerms}"
        SubElement(description, "Url", type=media_type, template=template)

    document: bytes = tostring(description, "utf-8", xml_declaration=True)
    return document
