"""The actions, which are the Python API, and their two faces: commands and web pages."""
