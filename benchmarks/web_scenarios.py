"""What everything.py times in the web application."""

import re
import time

from shell_scenarios import Inputs
from stopwatch import PASSWORD, Stopwatch

import pagesieve


def finished(watch: Stopwatch, action: str, **options: object) -> int:
    job = watch.call("start_job", action, options, user="admin")
    while (job := watch.call("get_job", job.id)).state == "running":
        time.sleep(0.1)
    if job.state != "done":
        watch.fail(f"The job {action} has {job.state}.")
    watch.call("job_result", job.id)
    watch.call("list_jobs")
    watch.call("cancel_job", job.id)
    return int(job.id)


def web_reading(watch: Stopwatch, given: Inputs) -> None:
    get, url = watch.get, given.urls[3]
    job = finished(watch, "evaluate", model="laws", sets=["services"])
    paths = f"""
        / /logo /static/base.css /account /check /saved /jobs /jobs/{job} /admin/topics
        /admin/topics/wasser /operations /operations/rescore /operations/sites /training
        /training/sets /training/sets/new /training/labels /training/labels/download
        /training/review /training/train /training/models /training/models/own /training/use
        /training/models/own/download /training/reports/{job} /training/blacklist
        /training/dictionaries /training/dictionaries/words /training/dictionaries/words/download
        /training/experiments /training/methods /training/samples /training/samples/check
        /api/health /api/openapi.json /api/jobs /api/jobs/{job} /api/labels /admin/users
        /api/models /api/models/own /api/models/own/file /api/labels/file
        /api/topics /filter/site /embedding/api /embedding/search-box /opensearch.xml
        /opensearch/suggest /metrics /training/describe /training/topics
    """
    with watch.serving("admin"):
        for path in paths.split():
            get(path)
        get("/", "search", q=given.words[3])
        for path, word in zip(("/feed", "/api/search"), given.words[4:], strict=False):
            get(path, q=word)
        get("/api/suggest", q=given.words[6][:3])
        for path in ("/why", "/page", "/operations/missing"):
            get(path, url=url)
        for path in ("/training/sets/show", "/training/labels/set"):
            get(path, name="laws")
        get("/admin/users/edit", name="admin")


def web_members(watch: Stopwatch, given: Inputs) -> None:
    get, post, url = watch.get, watch.post, given.urls[4]
    with watch.serving("admin"):
        watch.send("POST", "/api/classify", json={"html": given.html.decode(errors="replace")})
        for end in ("discard", "store"):
            get(draft := post("/check", url=given.town).headers["Location"])
            post(f"{draft}/{end}")
        post("/page/report", url=url, topics=["wasser", "boden"])
        post("/saved", search=f"q={given.words[6]}")
        get("/saved", "one search")
        get("/saved/1")
        post("/saved/1/seen", newest="2020-01-01T00:00:00Z", arrivals=0)
        post("/saved/1/rename", name="Mine")
        post("/saved/1/delete")
        post("/account/tokens", name="script")
        get("/account/tokens", name="script")
        post("/account/tokens/remove", name="script")
        post("/admin/users", name="ada", role="member")
        post("/admin/users/role", name="ada", role="trainer")
        post("/admin/users/remove", name="ada")
        post("/admin/users/link", name="admin")
        key = re.findall(r"welcome\?key=([\w-]+)", get("/admin/users/link", name="admin").text)[0]
        get("/welcome", key=key)
        post("/welcome", key=key, password=PASSWORD, again=PASSWORD)
        watch.sign_in("admin")
        post("/account/password", current=PASSWORD, password=PASSWORD, again=PASSWORD)
        watch.sign_in("admin")
        post("/sign-out")


def web_editors(watch: Stopwatch, given: Inputs) -> None:
    get, post, word, url = watch.get, watch.post, given.words[1], given.urls[0]
    file = watch.folder / "synonyms.txt"
    with watch.serving("admin"):
        post("/editing/synonyms/save", rule=f"{word}, Ersatzwort")
        get("/editing/synonyms")
        file.write_bytes(get("/editing/synonyms/download").content)
        post("/editing/synonyms/delete", numbers="1")
        post("/editing/synonyms", file)
        post("/editing/promoted", words=word, url=url)
        get("/editing/promoted")
        get("/", "synonyms and promoted pages", q=word)
        post("/editing/promoted/remove", words=word, url=url)
        get("/editing/statistics")
        get("/editing/statistics/download")


def web_operators(watch: Stopwatch, given: Inputs) -> None:
    post, gone = watch.post, f"{given.town}gone"
    pagesieve.remove(pagesieve.Workspace(watch.folder), gone)
    with watch.serving("admin"):
        post("/operations/sites", name="town", starts=given.town)
        watch.get("/operations/sites/town")
        post("/operations/sites/town/rules", starts=given.town, exclude="/kultur/")
        post("/operations/sites/town/rendering")
        for page in ("new-site", "site-sheet", "sites/town/forget"):
            watch.get(f"/operations/{page}")
        sheet = watch.folder / "sites.csv"
        sheet.write_bytes(watch.get("/operations/site-sheet/download").content)
        post("/operations/site-sheet", sheet)
        post("/operations/sites/crawl", names="town")
        post("/operations/sites/town/forget")
        post("/operations/encode")
        post("/operations/upgrade")
        post("/operations/restore", target=gone)
        post("/operations/remove", target=gone)
        for name in ("Bees", "Wasps", "Ants"):
            post("/admin/topics", name=name)
        post("/admin/topics/bees/names", de="Bienen", en="Bees")
        post("/admin/topics/ants/delete")
        post("/admin/topics/bees/parent", parent="wasser")
        post("/admin/topics/wasps/merge", into="bees")


def web_trainers(watch: Stopwatch, given: Inputs) -> None:
    post, send, url, word = watch.post, watch.send, given.urls[5], given.words[7]
    finished(watch, "review", sets=["laws"], limit=5)
    (labels := watch.folder / "few.csv").write_text(
        "url,relevant\n" + "".join(f"{x},yes\n" for x in given.urls[6:])
    )
    with watch.serving("admin"):
        (terms := watch.folder / "terms.csv").write_bytes(
            watch.get("/training/dictionaries/words/download").content
        )
        watch.get("/training/review", "a question")
        post(
            "/training/review/answer",
            url=watch.field(watch.get("/training/review"), "url"),
            answer="yes",
        )
        post("/training/review/undo", step=1)
        post("/training/review/end")
        post("/training/review/reports")
        post("/training/review/start", limit=5)
        post("/training/sets/new", name="data", sites="municipal-open-data")
        post("/training/labels/set", name="data", relevant="yes")
        post("/training/labels/clear", name="data")
        post("/training/sets/rename", name="data", new_name="open-data")
        post("/training/sets/remove", name="open-data")
        preview = watch.get(post("/training/labels/upload", labels).headers["Location"])
        confirmation = {name: watch.field(preview, name) for name in ("key", "fingerprint")}
        post("/training/labels/changes", **confirmation)
        csv = {"Content-Type": "text/csv"}
        send("POST", "/api/labels/file", data=labels.read_bytes(), headers=csv)
        drawn = watch.field(watch.get("/training/samples/check"), "url")
        post("/training/samples/check", url=drawn, relevant=True)
        post("/training/samples/check/undo", url=drawn)
        send("POST", "/api/labels", json={"target": url, "relevant": False})
        post("/training/labels/clear-page", url=url)
        send("POST", "/api/labels", json={"target": url, "relevant": True})
        send("DELETE", "/api/labels", params={"target": url})
        post("/training/samples", name="more", model="laws")
        post("/training/dictionaries", name="built", method="chi2")
        post("/training/dictionaries/upload", terms, name="more")
        post("/training/dictionaries/more/upload", terms)
        for end in ("add", "remove", "delete"):
            post(f"/training/dictionaries/more/{end}", words=word)
        post("/training/blacklist", words=word)
        post("/training/blacklist/remove", freed=word)
        post("/training/topics", name="Bees")
        post("/training/describe", name="bees", sentence="Bienen und Imkerei", topic="bees")
        post("/training/train", name="next")
        post("/training/methods", name="other", algorithm="svm")
        post("/training/experiments", algorithms="svm")
        post("/training/experiments/split", name="held")
        post("/training/models/laws/test")
        post("/training/models/laws/threshold", name="strict", threshold=0.7)
        post("/training/models", models=["laws", "strict"])
        post("/training/models/strict/delete")
        post("/training/use", model="own", dry_run=True)
        send("POST", "/api/models/own/use")
        job = send(
            "POST", "/api/jobs", json={"action": "train", "arguments": {"name": "third"}}
        ).json()["id"]
        send("POST", f"/api/jobs/{job}/cancel")
