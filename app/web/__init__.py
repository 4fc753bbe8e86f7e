"""The web application: a thin face on the actions."""
