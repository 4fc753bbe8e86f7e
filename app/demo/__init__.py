"""The demo, and the fictional town website that it crawls."""
