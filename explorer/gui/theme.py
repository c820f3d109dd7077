"""Light and dark colours. The roles' follow Okabe and Ito's, which colour-blind readers can tell apart.

Amber is lighter than theirs and vermilion redder, since the two often cross.
"""

from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

CHOICES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}
SMALLEST_POINTS = 9.5
LIGHTEST_TEXT = 0.45  # on white, as luma: about the contrast of 4.5 that WCAG asks of small type


@dataclass(frozen=True)
class Theme:
    window: str
    surface: str
    text: str
    muted: str
    border: str
    grid: str
    accent: str
    tint: str
    error: str
    roles: dict[str, str]

    def colour(self, role: str, opacity: float = 1) -> QColor:
        """A method that has no colour of its own borrows one."""
        colours = self.roles | {"ink": self.text, "": self.muted}
        return _colour(colours.get(role, self.roles["term 0"]), opacity)

    def text_colour(self, role: str) -> QColor:
        """The role's, darkened where it would be too pale to read."""
        colour = self.colour(role)
        luma = 0.3 * colour.redF() + 0.59 * colour.greenF() + 0.11 * colour.blueF()
        return colour.darker(round(100 * max(luma / LIGHTEST_TEXT, 1))) if self is LIGHT else colour

    def colour_behind_text(self) -> QColor:
        return _colour(self.surface, 0.85)

    def tinted(self, role: str, strength: float) -> QColor:
        """Pale but opaque, so that it does not mix with what lies under it."""
        pairs = zip(QColor(self.surface).getRgbF(), self.colour(role).getRgbF(), strict=True)  # type: ignore
        return QColor.fromRgbF(*(pale + strength * (full - pale) for pale, full in pairs))


@cache
def _colour(name: str, opacity: float) -> QColor:
    colour = QColor(name)
    colour.setAlphaF(opacity)
    return colour


_SHARED = {
    "group 1": "#4f7c8a",
    "group 2": "#a8506e",
    "group 3": "#8fa63c",
    "group 4": "#8a6fbf",
    "group 5": "#9c7a54",
}
_SHARED |= {"paper": "#009e73", "here": "#eaa800", "far": "#56b4e9", "null": "#87909c"}
LIGHT = Theme(
    *("#f3f5f8", "#ffffff", "#1c2430", "#566170", "#d0d6de", "#e9ecf1", "#0072b2", "#e3eff8", "#b3261e"),
    _SHARED
    | {"tuned": "#0072b2", "classical": "#c93d12", "threshold": "#b95c97", "faint": "#9aa3af"}
    | {"sequential": "#4b2991", "term 0": "#77851c", "term 1": "#2a9db0", "term 2": "#8c6d31"},
)
DARK = Theme(
    *("#1b1f26", "#232831", "#e8ebf0", "#a6b0bd", "#3d4552", "#313843", "#4c9fe0", "#24384b", "#ff9a90"),
    _SHARED
    | {"tuned": "#4c95f0", "classical": "#f4663c", "threshold": "#dd8fc0", "faint": "#76808e"}
    | {
        "here": "#f5c33b",
        "paper": "#22bd90",
        "far": "#8fd8f5",
        "sequential": "#cdb8ff",
        "term 0": "#b5c94a",
        "term 1": "#4fc3d6",
        "term 2": "#c9a865",
    },
)


def chosen() -> str:
    choice = str(QSettings().value("theme"))
    return choice if choice in CHOICES else "system"


def current() -> Theme:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def apply(choice: str, scale: float = 1) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    font = QFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont))
    font.setPointSizeF(scale * max(font.pointSizeF(), SMALLEST_POINTS))
    if not application.styleSheet():
        application.setStyle("Fusion")
    application.setPalette(_palette(theme))
    application.setFont(font)
    application.setStyleSheet(_style(theme, font.pointSizeF()))


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.surface if theme is LIGHT else theme.grid), QColor(theme.window))
    for colour, roles in (
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.surface, (role.Base, role.ToolTipBase, role.HighlightedText)),
        (theme.window, (role.AlternateBase,)),
        (theme.accent, (role.Highlight, role.Link, role.Accent)),
        (theme.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, theme.colour("faint"))
    return palette


def _style(theme: Theme, points: float) -> str:
    return f"""
    QLabel[look="headline"] {{ font-size: {1.32 * points}pt; font-weight: 600 }}
    QLabel[look="slide"] {{ font-size: {1.5 * points}pt; padding: {2 * points}px {4 * points}px }}
    QLabel[look="muted"] {{ color: {theme.muted} }}
    QLabel[look="muted"]:disabled {{ color: {theme.roles["faint"]} }}
    QLabel[look="heading"] {{ color: {theme.muted}; font-weight: 600; padding-top: 5px }}
    QLabel[look="title"] {{ font-weight: 600 }}
    QLabel[look="error"] {{ color: {theme.error} }}
    QLabel[look="asked"] {{ color: {theme.error}; font-weight: 600 }}
    QLabel[look="warning"] {{ border-left: 4px solid {theme.roles["here"]};
        background: {theme.surface}; padding: 3px }}
    QCheckBox::indicator:unchecked {{ border: 1px solid {theme.muted};
        background: {theme.surface}; margin: 1px }}
    QLabel[look="drop"] {{ color: {theme.muted}; font-size: {1.2 * points}pt; padding: 40px;
        border: 2px dashed {theme.border}; border-radius: 10px; background: {theme.surface} }}
    QFrame[look="notice"] {{ background: {theme.tint} }}
    QLineEdit[look="solved"] {{ color: {theme.accent}; font-weight: 600 }}
    QPushButton:checked {{ color: {theme.accent} }}
    QGraphicsView {{ border: 1px solid {theme.border} }}
    QGraphicsView:focus {{ border-color: {theme.accent} }}
    QProgressBar {{ border: none; background: {theme.border}; border-radius: 3px; max-height: 6px }}
    QProgressBar::chunk {{ background: {theme.accent}; border-radius: 3px }}
    QTabBar::tab {{ padding: 5px 14px; color: {theme.muted}; border-bottom: 3px solid transparent }}
    QTabBar::tab:hover, QTabBar::tab:selected {{ color: {theme.text} }}
    QTabBar::tab:selected {{ border-bottom-color: {theme.accent} }}
    QTabBar::tab:focus {{ background: {theme.tint} }}
    QSplitter::handle {{ background: {theme.border} }}
    QTableView::item {{ padding: 0 4px }}
    """
