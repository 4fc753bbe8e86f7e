"""Actions on named sites. None of them needs Solr or fetches anything."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import UNSET, UnsetType

from pagesieve.app.actions.arguments import listed
from pagesieve.app.actions.index.site_editor import SiteEditor
from pagesieve.plugin.errors import PagesieveError
from pagesieve.store.crawl.removals import Removals
from pagesieve.store.crawl.site_change import SiteChange
from pagesieve.store.crawl.sites import Site, Sites
from pagesieve.store.progress import Notice
from pagesieve.store.workspace import Workspace


def add_site(
    workspace: Workspace,
    name: str,
    urls: Sequence[str],
    *,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    render: bool = False,
    display_name: str | UnsetType = UNSET,
    provider: str | UnsetType = UNSET,
    delay: float | UnsetType | None = UNSET,
    every_days: float | UnsetType = UNSET,
    from_web: bool = False,
) -> Site:
    """Name a site for `crawl`, or replace the start URLs, rules and rendering of the one so named.

    With `render`, a browser runs the scripts of its pages. No crawl of a site `from_web` reaches a
    private address. A trusted site stays so while it gains no start URL. The other arguments are
    those of `set_site`.
    """
    if "/" in name:
        raise PagesieveError(
            "{name!r} is no name for a site. Give the name first: `sites add NAME URL`.",
            name=name[:100],
        )
    change = SiteChange(
        starts=listed(urls),
        include=listed(include),
        exclude=listed(exclude),
        display_name=display_name,
        provider=provider,
        delay=delay,
        every_days=every_days,
    )

    with workspace.database.transaction():
        editor = SiteEditor(workspace, from_web)
        old = editor.existing_or_new(name)
        site = replace(
            old,
            nutch_rules=(),
            ingrid_limits=(),
            ingrid_exclusions=(),
            from_web=from_web and old.from_web,
            render=render,
        )
        site = editor.change(site, change)
        editor.store(site)

    if lost := _lost_rules(old, site):
        workspace.progress(Notice(f"The site {name!r} no longer has: {lost}."))
    for target in Removals(workspace.database, workspace.index_name).now().keeping_out(site):
        workspace.progress(
            Notice(f"{target} is taken out. To crawl it, run `pagesieve remove {target} --undo`.")
        )
    return site


def edit_site(
    workspace: Workspace,
    name: str,
    urls: Sequence[str],
    *,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    from_web: bool = False,
) -> Site:
    """Change a site's start URLs and patterns, and keep all else.

    `from_web` counts only if a start URL is new.
    """
    change = SiteChange(starts=listed(urls), include=listed(include), exclude=listed(exclude))
    return _change_site(workspace, name, change, from_web)


def set_site(
    workspace: Workspace,
    name: str,
    *,
    urls: Sequence[str] | UnsetType = UNSET,
    display_name: str | UnsetType = UNSET,
    provider: str | UnsetType = UNSET,
    delay: float | UnsetType | None = UNSET,
    every_days: float | UnsetType = UNSET,
    from_web: bool = False,
) -> Site:
    """Change what is given of a site's start URLs, display name, provider, delay and period.

    "" clears a text, None the delay, and 0 the period. With `from_web`, a new delay cannot be
    below that of the settings.
    """
    change = SiteChange(
        starts=UNSET if urls is UNSET else listed(urls),
        display_name=display_name,
        provider=provider,
        delay=delay,
        every_days=every_days,
    )
    return _change_site(workspace, name, change, from_web)


def set_rendering(workspace: Workspace, name: str, render: bool = True) -> Site:
    """Say whether crawls have a browser run the scripts of a site's pages."""
    sites = _sites(workspace)
    with workspace.database.transaction():
        site = replace(sites.find(name), render=render)
        sites.add(site)
    return site


def list_sites(workspace: Workspace) -> list[Site]:
    """List the index's named sites, in the order of their names."""
    return _sites(workspace).all()


def remove_site(workspace: Workspace, name: str) -> None:
    """Forget a site's definition. Its pages stay."""
    _sites(workspace).remove(name)


def _lost_rules(old: Site, new: Site) -> str:
    """List the rules that a site had and now lacks, by the options that give them."""
    lost = [f"--include {pattern}" for pattern in old.include if pattern not in new.include]
    lost += [f"--exclude {pattern}" for pattern in old.exclude if pattern not in new.exclude]
    if old.render and not new.render:
        lost.append("--render")
    if old.nutch_rules:
        lost.append("--filter (Nutch)")
    lost += [f"limit {pattern} (InGrid)" for pattern in old.ingrid_limits]
    lost += [f"exclude {pattern} (InGrid)" for pattern in old.ingrid_exclusions]
    return ", ".join(lost)


def _change_site(workspace: Workspace, name: str, change: SiteChange, from_web: bool) -> Site:
    with workspace.database.transaction():
        editor = SiteEditor(workspace, from_web)
        site = editor.change(_sites(workspace).find(name), change)
        editor.store(site)
    return site


def _sites(workspace: Workspace) -> Sites:
    return Sites(workspace.database, workspace.index_name)
