"""The JSON API: the same services and seat views as the pages, for programs."""
