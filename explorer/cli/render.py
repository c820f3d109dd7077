"""The `render` command."""

import argparse
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from explorer.charts.figure_options import USUAL_FIGURE, FigureOptions
from explorer.cli.arguments import add_flags, given, new_parser
from explorer.common import InputError, checks, writing
from explorer.common.settings import settings_of
from explorer.gui import qt
from explorer.simulation import Cache
from explorer.workspace import resources

SUFFIXES = ".png", ".svg", ".pdf", ".html", ".gif"


def arguments() -> argparse.ArgumentParser:
    parser = new_parser("render", "Draws an experiment's page, or hands out a lesson. Needs no display.")
    add = parser.add_argument
    add("experiment", nargs="?", help="A saved file or an example's name.")
    add("out", nargs="?", type=Path, help="Ends in .png, .svg, .pdf, .html or .gif.")
    add("--list", action="store_true", help="Print the examples' names.")
    add("--animate", metavar="SETTING", help="What moves in a .gif: a slider, such as distance, or pairs.")
    add("--plot", type=int, metavar="N", help="Draw only this plot, counted from 1.")
    add("--name", nargs=2, action="append", metavar=("OLD", "NEW"), help="Rename a curve. NEW may be empty.")
    add_flags(parser.add_argument_group("a figure (sizes in cm)"), settings_of(FigureOptions))
    return parser


def run(args: argparse.Namespace) -> None:
    if args.list:
        print("\n".join(resources.examples()))
        return
    if args.out is None:
        raise InputError("Give an experiment and a file to write, or --list for the examples' names.")
    chosen = given(args, settings_of(FigureOptions))
    options = FigureOptions(**chosen, names=tuple(map(tuple, args.name or ())))
    lesson, is_whole = resources.open_lesson(args.experiment)
    suffix, is_figure = args.out.suffix.lower(), options != USUAL_FIGURE or bool(args.text_size or args.plot)
    if suffix not in SUFFIXES:
        raise InputError(
            f"{args.out.name} names no kind of figure or page. End the name in one of {', '.join(SUFFIXES)}."
        )
    if suffix == ".html" and is_figure:
        raise InputError("A web page takes none of a figure's options. Leave them out.")
    if args.animate and suffix != ".gif":
        raise InputError("Only an animation moves. End the name in .gif.", "animate")
    writing.spare(args.out, [Path(args.experiment)])
    if not args.out.parent.is_dir():  # now, and not after a minute's work
        raise InputError(f"{args.out} cannot be written: its folder is missing. Choose another place.")
    qt.offscreen()
    from explorer.gui.lessons.animation import write_animation
    from explorer.gui.lessons.exports import write_lesson
    from explorer.gui.rendering import render

    if suffix == ".html" or (suffix == ".pdf" and is_whole and not is_figure):
        _follow(write_lesson(lesson, args.out, Cache()))
    elif suffix == ".gif":
        scene = resources.pictured(lesson)
        if args.plot is not None:
            scene = replace(scene, plot=checks.whole(args.plot, "plot", "The plot's number", 1, 10) - 1)
        _follow(write_animation(scene, args.animate, options, args.out, Cache()))
    else:
        work = resources.pictured(lesson).work
        assert work
        render(work, args.out, options, args.plot)


def _follow(shares: Iterable[float]) -> None:
    for share in shares:
        if sys.stderr.isatty():
            print(f"{share:4.0%}", end="\r", file=sys.stderr)
