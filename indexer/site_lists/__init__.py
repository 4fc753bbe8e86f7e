"""Reads lists of sites: seed lists, and the files of Nutch and InGrid."""
