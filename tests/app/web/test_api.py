import json
import os
import re
import subprocess
import time
from pathlib import Path

import pytest
from manual import examples
from samples import labelled_pages, unlabelled

import pagesieve

PAGE = "https://a.example/wasser/1-0"


def finished(client, location):
    for _ in range(1800):
        if (job := client.get(location).json())["state"] != "running":
            break
        time.sleep(0.05)
    return job


def test_label_is_set_read_and_cleared(web, fill, exported):
    fill(unlabelled(labelled_pages(3)))
    client = web.api("trainer")
    assert client.post("/api/labels", json={"target": PAGE, "relevant": False}).json()["pages"] == 1
    assert exported()[PAGE]["verdict"]["relevant"] is False
    assert (
        client.get("/api/labels").json() == client.get("/api/labels", params={"url": PAGE}).json()
    )
    assert client.delete("/api/labels", params={"target": PAGE}).status_code == 204
    assert client.get("/api/labels").json() == {"total": 0, "labels": []}


def test_job_trains_a_model_that_can_be_fetched_and_used(web, fill, workspace):
    fill(labelled_pages())
    client = web.api("trainer")
    started = client.post(
        "/api/jobs", json={"action": "train", "arguments": {"name": "new", "base": "none"}}
    )
    assert started.status_code == 202
    assert finished(client, started.headers["Location"])["result"]["model"]["name"] == "new"
    assert client.get("/api/models/new/file").content == workspace.models.path("new").read_bytes()
    assert client.post("/api/models/new/use").json()["in_use"]
    names = [model["name"] for model in client.get("/api/models").json()]
    assert names == ["new", "starter", "starter-words"]


def test_crawl_takes_an_operator_and_cannot_drop_its_guard(web, website):
    job = {"action": "crawl", "arguments": {"urls": [website.url], "from_web": False}}
    assert web.api("trainer").post("/api/jobs", json=job).status_code == 403
    client = web.api("operator")
    location = client.post("/api/jobs", json=job).headers["Location"]
    assert finished(client, location)["state"] != "running" and website.visits == []
    assert web.api("trainer").get(location).status_code == 403


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/api/labels", {"target": PAGE, "relevnt": True}, 400, "relevnt"),
        ("/api/labels", {"target": "missing", "relevant": True}, 400, "no set 'missing'"),
        ("/api/jobs", {"action": "crawl", "arguments": {"delay": 0}}, 400, "no argument 'delay'"),
        ("/api/models/missing/use", {}, 404, "no model 'missing'"),
        ("/api/nothing", {}, 404, "Not Found"),
    ],
)
def test_bad_request_gets_one_line(web, path, body, status, cause):
    answer = web.api("admin").post(path, json=body)
    assert answer.status_code == status and cause in answer.json()["error"]


def test_token_ends_when_it_is_revoked(web, shell):
    web.user("trainer")
    headers = {"Authorization": f"Bearer {shell('tokens', 'add', 'trainer', 'script').strip()}"}
    assert web.client().get("/api/models", headers=headers).ok
    web.client("trainer").submit("/account/tokens/remove", name="script")
    assert web.client().get("/api/models", headers=headers).status_code == 401


def test_health_follows_the_index(start_web, workspace):
    client = start_web().client()
    assert client.get("/api/health").status_code == 503
    workspace.index(create=True)
    assert client.get("/api/health").json() == {"status": "ok"}


def test_openapi_document_has_every_part_and_no_loose_reference(web):
    document = web.api("member").get("/api/openapi.json").json()
    assert {path.split("/")[2] for path in document["paths"]} == {
        "search",
        "suggest",
        "topics",
        "classify",
        "labels",
        "models",
        "jobs",
        "health",
    }
    assert (
        set(re.findall(r"#/components/schemas/([\w.-]+)", json.dumps(document)))
        <= document["components"]["schemas"].keys()
    )
    assert document["paths"]["/api/models"]["get"]["security"] == [{"token": []}]


def test_examples_in_the_manual_run(web, fill, shell):
    fill(labelled_pages(3))
    pagesieve.add_user(web.workspace, "ada", role="trainer")
    script = "".join(examples("developer.md#the-json-api", "sh"))
    script = script.replace("http://127.0.0.1:8000", web.url)
    environment = os.environ | {
        "PATH": f"{Path(shell.program).parent}:{os.environ['PATH']}",
        "no_proxy": "*",
    }
    done = subprocess.run(
        ["bash", "-ec", script], cwd=shell.folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0 and '"error":"' not in done.stdout.replace('"error":""', ""), done
    assert '"action":"rescore"' in done.stdout
