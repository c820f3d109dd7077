"""The `render` command."""

import argparse
from pathlib import Path

from explorer.charts.figure_options import FigureOptions
from explorer.cli.arguments import given, new_parser
from explorer.common import InputError
from explorer.gui import qt
from explorer.workspace import resources


def arguments() -> argparse.ArgumentParser:
    parser = new_parser("render", "Runs an experiment and draws its page. Needs no display.")
    parser.add_argument("experiment", nargs="?", help="a saved file or an example's name")
    parser.add_argument("out", nargs="?", type=Path, help="ends in .png, .svg or .pdf")
    parser.add_argument("--list", action="store_true", help="print the examples' names")
    add = parser.add_argument
    add("--width", type=float, metavar="CM", help="by default, one that suits the text size")
    add(
        "--height", type=float, metavar="CM", help="of the whole figure; by default, one that suits the width"
    )
    add("--text-size", type=float, metavar="POINTS", help="default: 10")
    add("--caption", metavar="TEXT", help="in place of the page's sentences and tables; may be empty")
    add("--no-parameters", dest="parameters", action="store_false", help="leave out the small print")
    add("--plot", type=int, metavar="N", help="draw only this plot, counted from 1")
    add("--title", dest="plot_title", metavar="TEXT", help="in place of that plot's title; may be empty")
    add("--name", nargs=2, action="append", metavar=("OLD", "NEW"), help="renames a curve; NEW may be empty")
    add("--no-cursor", dest="cursor", action="store_false", help="leave out the mark at the present setting")
    return parser


def run(args: argparse.Namespace) -> None:
    if args.list:
        print("\n".join(resources.examples()))
        return
    if args.out is None:
        raise InputError("Give an experiment and a file to write, or --list for the examples' names.")
    chosen = given(args, ("width", "height", "text_size", "caption", "parameters", "plot_title", "cursor"))
    options = FigureOptions(**chosen, names=tuple(map(tuple, args.name or ())))
    work = resources.open_work(args.experiment)
    qt.offscreen()
    from explorer.gui.rendering import render

    render(work, args.out, options, args.plot)
