"""A section is one declaration: the window builds all the rest."""

from dataclasses import dataclass

from explorer.common.settings import Part, setting, settings_of
from explorer.sections import registry
from explorer.sections.section import Button, Section, own_settings
from explorer.sections.view import View
from explorer.workspace import loading
from tests.gui.gestures import open_section


@dataclass(frozen=True)
class Settings(Part):
    copies: int = setting(2, "Copies", "How many studies there are.", limits=(1, 9), slider=(1, 9))


def job(work, cache):
    yield View(
        work.experiment, f"{own_settings(Settings, work).copies * work.experiment.n} categories in all."
    )


MORE = Button(
    "more", "One more", "Add a copy.", lambda work, _: {"copies": own_settings(Settings, work).copies + 1}
)
SECTION = Section("copies", "Copies", "plan", job, lambda work: ["copies", "n"], Settings, (MORE,))


def test_its_tab_control_button_undo_and_file_follow(open_window, settle, save_as, type_in, monkeypatch):
    monkeypatch.setitem(registry.SECTIONS, "copies", SECTION)
    for known in (registry.OWN_SETTINGS, registry.SETTINGS):
        monkeypatch.setitem(known, "copies", settings_of(Settings)["copies"])
    window = open_window()
    window.store.edit(page="plan")
    open_section(window, "Copies")
    assert list(window.panel.titles()) == ["copies", "n"]
    type_in(window.panel.controls["copies"].box, 4)
    window.page.press("more")
    assert settle(window).headline == "500 categories in all."
    window.store.undo()
    path = save_as("work.json")
    window.documents.save()
    saved = loading.load_whole(path)
    assert (saved.section, saved.inquiry) == ("copies", {"copies": 4})


def test_no_two_settings_share_a_name():
    own = [name for section in registry.SECTIONS.values() for name in settings_of(section.settings)]
    assert len(registry.SETTINGS) == len(own) + len(settings_of(type(registry.Experiment())))
