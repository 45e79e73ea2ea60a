"""A form that chooses the chat model: it writes `.env`, and tries one call."""

import os
import re
from typing import Any, NamedTuple

from groundup.models import ask
from groundup.models.choice import DEFAULT_IDS, choose
from groundup.models.remote import providers
from groundup.models.remote.failures import CallFailed
from groundup.models.remote.providers import PROVIDERS, ROOM_KEY
from groundup.models.request import Request
from groundup.state.errors import GroundupError
from groundup.state.notices import gathering
from groundup.state.questions import unattended
from groundup.state.settings import setting
from groundup.views.display import Markup, safe
from groundup.views.widgets import framed, small_print, with_still_view
from groundup.workspace.env_file import ADDRESS, MODEL, SERVER_KEYS, Changes, server_keys, settings_on_trial

QUESTION = "In one sentence, what is a rain gauge for?"  # lesson 00's, so the course's own model replays it
OWN = "The course's own, on this computer"


class Source(NamedTuple):
    provider: str
    has_model: bool = True
    has_address: bool = False

    @property
    def key_setting(self) -> str:
        if self.has_address:
            return ROOM_KEY
        return PROVIDERS[self.provider].key_setting if self.provider in PROVIDERS else ""


SOURCES = {
    OWN: Source("local", has_model=False),
    **{provider.title: Source(name) for name, provider in PROVIDERS.items()},
    "My class's server": Source("openai", has_address=True),
}
# The models' errors are written for someone who edits `.env`. Here, each of these settings is a box.
KEY_SETTINGS = [*SERVER_KEYS, *(provider.key_setting for provider in PROVIDERS.values() if provider.key_setting)]
BOXES = {
    f"{' and '.join(SERVER_KEYS)} are both set.*": "Two keys are saved. Paste the right one into the Key box.",
    f"(set )?{MODEL}=local": "choose the course's own model in the Where box",
    rf"{MODEL}( in \.env)?": "the Model box",
    ADDRESS: "the Address box",
    "|".join(KEY_SETTINGS): "the Key box",
}


class Saved(NamedTuple):
    source: Source
    model: str = ""
    address: str = ""


class Overruled(GroundupError):
    """Names a setting in the environment, which no box can change."""


class ModelForm:
    def __init__(self) -> None:
        import ipywidgets

        self._saved = saved = saved_choice()
        # `.env` can say more than the usual choices do, such as another local model.
        self._sources = SOURCES | ({} if saved.source in SOURCES.values() else {"As saved": saved.source})
        chosen = next(title for title, source in self._sources.items() if source == saved.source)
        wide = {"layout": {"width": "34em"}}
        self.source = ipywidgets.Dropdown(options=list(self._sources), value=chosen, description="Where", **wide)
        self.model = ipywidgets.Text(description="Model", **wide)
        self.address = ipywidgets.Text(description="Address", placeholder="http://192.168.1.20:8000/v1", **wide)
        self.key = ipywidgets.Password(description="Key", **wide)
        self.button = ipywidgets.Button(description="Try and save", button_style="primary")
        self.panel = ipywidgets.HTML()
        self.source.observe(self._show_fields, names="value")
        self.address.observe(self._show_key, names="value")
        self.button.on_click(self._save)
        self.box = ipywidgets.VBox([self.source, self.model, self.address, self.key, self.button, self.panel])
        self._show_fields()
        self._say([f"Now: {setting(MODEL, 'local')}"])

    def _show_fields(self, *_change: object) -> None:
        source = self._sources[self.source.value]
        self.key.value = ""  # a key that was typed for one company must not go to another
        self.model.value = self._saved.model if source == self._saved.source else ""
        self.model.placeholder = DEFAULT_IDS[source.provider] or "The model's id"
        self.address.value = self._saved.address or next((key.address for key in reversed(server_keys())), "")
        shown = {self.model: source.has_model, self.address: source.has_address, self.key: source.key_setting}
        for field, is_shown in shown.items():
            field.layout.display = None if is_shown else "none"
        self._show_key()

    def _show_key(self, *_change: object) -> None:
        is_saved = has_saved_key(self._sources[self.source.value], self.address.value)
        self.key.placeholder = "Leave empty to keep the saved key" if is_saved else "No key is saved"

    def _save(self, *_button: object) -> None:
        source = self._sources[self.source.value]
        with unattended(), gathering() as remarks:
            try:
                changes = changes_for(source, self.model.value, self.address.value, self.key.value)
                self._say([f"Asking: {QUESTION}"])
                with settings_on_trial(changes) as path:
                    reply = try_one_call(changes)
                self._saved, self.key.value = saved_choice(), ""
                self._show_key()
                lines = [f"It works. {reply}", f"Saved in {path}."]
            except Exception as error:  # a callback has no output of its own
                lines = ["Nothing was saved.", in_the_forms_words(error)]
        self._say(lines, small_print(remarks))

    def _say(self, lines: list[str], footer: str = "") -> None:
        self.panel.value = framed("".join(f"<p>{safe(line)}</p>" for line in lines) + footer)

    def _repr_mimebundle_(self, **_: Any) -> Any:
        return with_still_view(self.box, Markup("", "A form that chooses a model."), "Run the cell to get the form.")


def choose_model() -> ModelForm:
    """Show a form that chooses the chat model, saves the choice in `.env`, and tries one call."""
    return ModelForm()


def saved_choice() -> Saved:
    """Return what the settings say, even if they would not work, since the form is where to mend them."""
    provider, _, model = (part.strip() for part in setting(MODEL, "local").partition(":"))
    provider, address = provider.lower(), setting(ADDRESS)
    if provider in PROVIDERS:
        return Saved(Source(provider, has_address=bool(address)), model, address)
    return Saved(Source("local"), model) if provider == "local" and model else Saved(SOURCES[OWN])


def has_saved_key(source: Source, address: str) -> bool:
    if not source.has_address:
        return _is_a_key(setting(source.key_setting)) if source.key_setting else False
    address = address.strip().rstrip("/")
    is_in_use = address == setting(ADDRESS).rstrip("/") and any(_is_a_key(setting(name)) for name in SERVER_KEYS)
    return is_in_use or any(key.address == address and _is_a_key(key.value) for key in server_keys())


def _is_a_key(value: str) -> bool:
    try:
        return bool(providers.checked_key("", value))
    except GroundupError:
        return False


def changes_for(source: Source, model: str, address: str, key: str) -> Changes:
    """Return the settings that a filled-in form stands for, or raise if it lacks something."""
    model, address, key = (text.strip() for text in (model, address, key))
    if not (model or DEFAULT_IDS[source.provider]):
        raise GroundupError("Type the model's id in the Model box, as its provider or your teacher gives it.")
    changes: Changes = {MODEL: f"{source.provider}:{model}" if model else source.provider, ADDRESS: None}
    if source.has_address:
        if not address:
            raise GroundupError("Type the server's address in the Address box, as your teacher gives it.")
        changes[ADDRESS] = providers.checked_address(address)
    if key and source.key_setting:
        if not providers.checked_key(source.key_setting, key):
            raise GroundupError("That is a placeholder from an example. Paste your own key into the Key box.")
        changes[source.key_setting] = key
    elif source.key_setting and not source.has_address and not has_saved_key(source, ""):
        raise GroundupError(f"No {PROVIDERS[source.provider].title} key is saved. Paste yours into the Key box.")
    return changes


def try_one_call(changes: Changes) -> str:
    """Return a sentence with the chosen model's reply. A remote one is really called, whatever is cached."""
    overruled = [name for name, value in changes.items() if os.environ.get(name, "").strip() not in ("", value)]
    if overruled:
        raise Overruled(
            f"{' and '.join(overruled)} is also set in this computer's environment, which wins, so nothing was "
            "tried. Remove it there, and start JupyterLab again."
        )
    choice = choose()
    if choice.provider == "local":
        return (
            f"{'Its recorded reply is' if choice.model_id == DEFAULT_IDS['local'] else 'It replied'}: {ask(QUESTION)}"
        )
    reply = choice.connect().complete(Request(choice.name, [{"role": "user", "content": QUESTION}]))
    return f"{choice.model_id} replied: {reply.text.strip()}"


def in_the_forms_words(error: Exception) -> str:
    text = str(error)
    if isinstance(error, Overruled):
        return text
    if isinstance(error, CallFailed) and error.failure.status in (401, 403):
        return f"{error.failure.what}. Paste a whole, current key that may use this model into the Key box."
    for settings, box in BOXES.items():
        text = re.sub(settings, box, text)
    return re.sub(r"^the ", "The ", text)
