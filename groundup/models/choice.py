"""Read GROUNDUP_MODEL, and connect to the model that it names."""

import re
from dataclasses import dataclass

from groundup.models.hub.model_files import DEFAULT_CHAT_MODEL
from groundup.models.remote.providers import PROVIDERS
from groundup.models.request import ChatModel
from groundup.state.errors import GroundupError
from groundup.state.settings import setting

DEFAULT_IDS = {"local": DEFAULT_CHAT_MODEL} | {name: known.default_id for name, known in PROVIDERS.items()}


@dataclass(frozen=True)
class Choice:
    provider: str
    model_id: str
    base_url: str = ""

    @property
    def name(self) -> str:
        """The name that replies are filed under. The same id on another server is another model."""
        server = re.sub(r"(?<=//)[^/]*@|\?.*", "", self.base_url)  # a name is stored and shown, so it has no password
        return f"{self.provider}:{self.model_id}" + (f"@{server}" if server else "")

    def connect(self) -> ChatModel:
        if self.provider == "local":
            from groundup.models.local import engines

            return engines.load(self.model_id)
        from groundup.models.remote.model import connect

        return connect(self.provider, self.model_id, self.base_url)


def choose(value: str | None = None) -> Choice:
    """Return the model that a value such as `ollama:llama3.2` names; by default, GROUNDUP_MODEL's."""
    value = value or setting("GROUNDUP_MODEL", "local")
    provider, _, model_id = (part.strip() for part in value.partition(":"))
    provider = provider.lower()
    if provider not in DEFAULT_IDS:
        raise GroundupError(
            "GROUNDUP_MODEL names no known provider. Use local, local:NAME_OR_FOLDER, anthropic, anthropic:ID, "
            "openai:ID, ollama:ID or sarvam:ID. See provider_setup.md."
        )
    model_id = model_id or DEFAULT_IDS[provider]
    if not model_id:
        raise GroundupError(f"GROUNDUP_MODEL needs a model's id after the provider, as in {provider}:ID.")
    return Choice(provider, model_id, "" if provider == "local" else setting("GROUNDUP_BASE_URL").rstrip("/"))
