"""Chat providers, the embedder and recordings. Importing this loads no model and no SDK."""

from groundup.models.blocks import Block, BlockMessage, Schema, ToolRequest, Turn, text_of
from groundup.models.chat import ask, first_tokens, keeping_prompts, use_model
from groundup.models.chat_template import chat_text
from groundup.models.embedder import embed, embedder_folder
from groundup.models.request import Message
from groundup.models.reranker import relevance
from groundup.models.scripted import Scripted
from groundup.models.tokens import model_tokens, next_tokens
from groundup.models.tool_chat import ask_with_tools

__all__ = [
    "Block",
    "BlockMessage",
    "Message",
    "Schema",
    "Scripted",
    "ToolRequest",
    "Turn",
    "ask",
    "ask_with_tools",
    "chat_text",
    "embed",
    "embedder_folder",
    "first_tokens",
    "keeping_prompts",
    "model_tokens",
    "next_tokens",
    "relevance",
    "text_of",
    "use_model",
]
