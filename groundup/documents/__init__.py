"""Read a user's files as documents. The reading process imports this, so it loads none of the rest of the course."""

from groundup.documents.loading import load

__all__ = ["load"]
