"""The JSON API, for pipelines. It calls the same functions as the pages."""
