"""Where things are kept: Solr, the workspace database and the model files."""
