from .plugin.errors import PagesieveError as PagesieveError
