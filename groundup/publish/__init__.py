"""The finished lessons as web pages that need no install: a site to read, and slides to teach from."""
