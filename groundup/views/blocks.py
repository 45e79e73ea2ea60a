"""A conversation with tools, one block to a row."""

import json

from groundup.models.blocks import Block, blocks_of, text_of
from groundup.reference.lesson17 import Conversation
from groundup.views.display import Markup, safe
from groundup.views.tables import table


def show_conversation(conversation: Conversation) -> Markup:
    """Show every block of a native agent's run, and how it ended."""
    rows = []
    for message in conversation.messages:
        described = [_describe(block) for block in blocks_of(message)] or [("(no blocks)", "", "")]
        rows += [("" if place else message["role"], *row) for place, row in enumerate(described)]
    blocks = table(["role", "block", "id", "content"], rows)
    status = f"Status: {conversation.status}"
    return Markup(f"{blocks.html}<p>{safe(status)}</p>", f"{blocks.text}\n{status}")


def _describe(block: Block) -> tuple[str, str, str]:
    kind = block["type"]
    if kind == "tool_use":
        return kind, block["id"], f"{block['name']} {json.dumps(block['input'], ensure_ascii=False)}"
    if kind == "tool_result":
        said = text_of(blocks_of({"content": block.get("content", "")}))
        return f"{kind}, is_error" if block.get("is_error") else kind, block["tool_use_id"], said
    return kind, "", block.get("text") or block.get("thinking") or "(not shown)"
