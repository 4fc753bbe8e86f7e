"""The operator's own templates and static files, which take the place of ours."""
