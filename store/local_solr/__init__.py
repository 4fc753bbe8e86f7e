"""A Solr that pagesieve installs and runs by itself, for workspaces that name no other."""
