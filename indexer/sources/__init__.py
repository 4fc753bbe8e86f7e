"""What `import` and `classify` read: JSON Lines, CSV, WARC, documents and folders."""
