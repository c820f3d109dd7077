"""The Your data page: it adds the ways to open data, and what was read, to any of its sections."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QWidget

from explorer.common import InputError
from explorer.common.words import when
from explorer.gui import dialogs
from explorer.gui.data_model import DataModel
from explorer.gui.pages.page import Actions, Page
from explorer.gui.panels.question_line import QuestionLine
from explorer.gui.panels.what_was_read import WhatWasRead
from explorer.gui.store import Store
from explorer.gui.study_files import StudyFiles
from explorer.gui.widgets import Text, button, row, set_look
from explorer.sections.data.shared import refusal
from explorer.sections.section import Section
from explorer.sections.view import Job, Outcome, View, finished
from explorer.simulation import Cache
from explorer.tables.questions import ColumnsNeeded
from explorer.workspace import resources
from explorer.workspace.work import Work

ROOMY = 1400  # pixels; a narrower page keeps only its first plot beside what was read
INVITATION = (
    "Drop a file here, or several to compare them.\n\nCSV, Excel, Parquet, SPSS, Stata or pasted cells:\n"
    "a row per observation, labels with counts, or a cross-table."
)


class DataPage(Page):
    sample_wanted = Signal(int)  # its place in the lesson on real data

    def __init__(self, store: Store, model: DataModel, files: StudyFiles, actions: Actions) -> None:
        super().__init__("data", store, model.runner, actions)
        self.model, self.reading, self.invitation = model, WhatWasRead(), Text("drop", INVITATION)
        self.invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.grid.is_one_row, self._is_presented = True, False
        self._opened_for: Section | None = None  # the section whose refusal opened what was read
        self.body.addWidget(self.reading, 1)
        self.body.addWidget(self.invitation, 1)
        self._add_openers(files)
        self.question = QuestionLine()
        self.column.insertWidget(2, self.question)
        self.question.hide()
        self.question.asked.connect(self._ask)
        self._has_columns = False  # the data has some for the question to choose among
        self._closes_reading = False  # at the next result, which then needs the room
        self.reading.hide()
        self.reading.corrected.connect(model.correct)
        model.opened.connect(lambda: self.shows_reading.setChecked(False))
        model.lab_refused.connect(lambda error: dialogs.message(self, str(error)).open())

    def _add_openers(self, files: StudyFiles) -> None:
        opening = button("Open data…", "Choose a file, or several to compare.", files.choose_data)
        tip = "Choose one more group or table to compare."
        self.second = button("Add a file…", tip, partial(files.choose_data, joins=True))
        paste = button("Paste", "Read cells copied from a spreadsheet.", files.paste_data)
        samples, menu = button("Sample data", "Real data, from the lesson of that name."), QMenu(self)
        for index, scene in enumerate(resources.outline(resources.REAL_DATA)["scenes"]):
            if "data" in scene["experiment"]:
                menu.addAction(scene["title"], partial(self.sample_wanted.emit, index))
        samples.setMenu(menu)
        self.release = button(
            "Leave protocol", "Choose the settings yourself again.", self.model.leave_protocol
        )
        protocol = button("Open protocol…", "Test under another lab's protocol.", files.choose_protocol)
        self._openers = QWidget()
        self._openers.setLayout(row(opening, self.second, paste, samples, None, self.release, protocol))
        self.column.insertWidget(1, self._openers)
        self.shows_reading = button("What was read", "Show how the data was understood, and correct that.")
        self.shows_reading.setCheckable(True)
        self.shows_reading.toggled.connect(self._lay_out_again)
        self.top_row.addWidget(self.shows_reading)

    def restrict(self, fields: Collection[str] | None) -> None:
        super().restrict(fields)
        self._openers.setVisible(fields is None)
        self._place_data_controls()

    def _ask(self, outcome: str | None, group: str | None) -> None:
        self._closes_reading = self._opened_for is not None
        self.model.ask(outcome, group)

    def _place_data_controls(self) -> None:
        """A scene that chooses its controls has none of these."""
        has_data = bool(self.store.data.sources) and self.fields is None
        self.question.setVisible(has_data and self.section.has_question and self._has_columns)
        self.shows_reading.setVisible(has_data)

    def refresh(self, gesture: bool = False) -> None:
        if self._opened_for not in (None, self.store.section):
            self._opened_for = None
            self.shows_reading.setChecked(False)
        super().refresh(gesture)

    def present(self, is_presented: bool) -> None:
        self._is_presented = is_presented
        self._lay_out_again()

    def _lay_out_again(self) -> None:
        if self.view:
            self._show_figures(self.view)

    def _start(self, job: Callable[[Work, Cache], Job], gesture: bool = False) -> None:
        work, self._valid = replace(self.store.state, data=self.model.with_attempts()), None
        if self.store.data.sources:
            self.runner.start(job, work, gesture=gesture)
            self.stale.start()
            self._arrange()
        else:  # there is nothing to compute, so no worker need start
            self.runner.cancel()
            self._arrived(finished(job(work, Cache())))

    def _arrived(self, view: View) -> None:
        """Also behind other pages, so that a long read goes on."""
        if self.model.take(view):
            self._show(view)
            self.model.drop_refused_labs()

    def _refuse(self, error: InputError) -> None:
        self._arrived(refusal(self.store.state, Outcome(), error))

    def _show(self, view: View) -> None:
        had_error, error = self.view and self.view.outcome.error, view.outcome.error
        data, use = self.store.data, self.section.data
        assert use
        if view.progress == 1 or view.outcome.previews:
            self.reading.show_outcome(data, view.outcome)
            self._has_columns = self.question.show_outcome(
                data, data.kind(self.store.experiment), view.outcome
            )
        self._place_data_controls()
        is_invited = isinstance(error, ColumnsNeeded) and not self.question.isHidden()
        if is_invited:
            view = self._inviting(view)
        set_look(self.caption, when(view.subject, "warning"))
        set_look(self.detail, "muted" if is_invited else when(error, "error"))
        self.release.setVisible(getattr(data, use.protocol) is not None)
        self.second.setVisible(bool(data.sources) and self.model.takes_several())
        super()._show(view)
        if self._closes_reading and view.subject:
            self._closes_reading, self._opened_for = False, None
            self.shows_reading.setChecked(False)
        # The panel, and not the reading, cures what is wrong with a reference.
        if error and error.field not in ("reference", "fitted") and not self.shows_reading.isChecked():
            self._opened_for = self.section
            self.shows_reading.setChecked(True)
        if not (view.charts or view.progress == 1) and self.invitation.isVisible():
            self._show_figures(view)
        self.reading.point_at(error.note.settings if error and not is_invited else (), not had_error)
        if is_invited and not had_error:
            self.question.outcome.setFocus()

    def _inviting(self, view: View) -> View:
        """In place of the refusal, where all that is missing is the user's question."""
        if self.store.data.options.group_column or not self.question.group.isEnabled():
            return replace(
                view, headline="Choose the outcome.", detail="It is the column of answers or results."
            )
        detail = "The outcome is the column of answers or results. The group tells whose they are."
        return replace(view, headline="Choose an outcome, and a group to compare it between.", detail=detail)

    def _show_figures(self, view: View) -> None:
        has_data = bool(self.store.data.sources)
        is_beside = has_data and self.shows_reading.isChecked()
        if is_beside and self.width() < ROOMY:
            view = replace(view, charts=view.charts[:1], table=None, second_table=None, footnote="")
        elif self._is_presented:  # in large type the picture needs the tables' room
            view = replace(view, table=None, second_table=None)
        super()._show_figures(view)
        self.grid.setVisible(has_data and bool(view.charts or not is_beside))
        self.body.setStretch(0, int(self.grid.isVisibleTo(self)) * (2 if self.width() >= ROOMY else 1))
        self.reading.setVisible(is_beside)
        self.invitation.setVisible(not has_data)
