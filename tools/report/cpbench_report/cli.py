# SPDX-License-Identifier: GPL-2.0-only
"""Carry out a command. SciPy and Matplotlib are slow to import, so that waits for good input."""

import argparse
import io
import signal
import sys
import traceback
from collections.abc import Callable, Iterable
from contextlib import redirect_stderr, redirect_stdout

from . import ReportError, output, streams, to_markdown
from .bulk import BulkFile
from .compare import Comparison
from .document import Document
from .groups import arrange
from .load import load
from .look import Look
from .model import Result, ResultFile
from .options import PROGRAM, compare_parser, report_parser
from .pool import pool
from .value import SMALLEST, printable
from .verdict import SLOWER

EXIT_SLOWER, EXIT_TROUBLE = 1, 2
NOT_FOR_BULK = ("alg", "via", "direction", "layout", "size", "pool", "low", "best", "designers")


def require(option: str, wanted: Iterable[object], present: Iterable[object]) -> None:
    choices = dict.fromkeys(present)
    for value in wanted:
        if value not in choices:
            listed = ", ".join(map(str, choices))
            raise ReportError(f"no result matches --{option} {value}; choose from: {listed}")


def select(results: list[Result], args: argparse.Namespace) -> list[Result]:
    names: dict[str, Callable[[Result], tuple[str, ...]]] = {
        "via": lambda r: (r.series.via,),
        "layout": lambda r: (r.series.layout,),
        "direction": lambda r: (r.series.direction,),
        "alg": lambda r: (r.series.alg, r.series.driver),
    }
    for option, names_of in names.items():
        if wanted := getattr(args, option):
            require(option, wanted, (name for r in results for name in names_of(r)))
            results = [r for r in results if set(wanted) & set(names_of(r))]
    return results


def chosen_look(args: argparse.Namespace, names: Iterable[str]) -> Look:
    """names are those that --label can change."""
    require("label", dict(args.label), names)
    return Look(getattr(args, "low", False), dict(args.label), args.title, args.width)


def names_in(files: list[ResultFile]) -> list[str]:
    series = [result.series for file in files for result in file.results]
    return [*(name for s in series for name in (s.alg, s.driver)), *(file.name for file in files)]


def from_cpbench(files: list[ResultFile | BulkFile]) -> list[ResultFile]:
    for file in files:
        if isinstance(file, BulkFile):
            raise ReportError(
                f"{file.name} is from make bench-bulk; such files can be neither compared "
                "nor shown with cpbench's, so make a report of them alone"
            )
    return [file for file in files if isinstance(file, ResultFile)]


def cipher_report(files: list[ResultFile], args: argparse.Namespace) -> Document:
    files = [pool(files)] if args.pool else files
    look = chosen_look(args, names_in(files))
    results = select([result for file in files for result in file.results], args)
    for result in results if args.low else []:
        if (result.cpb_low or 0) < SMALLEST:
            raise ReportError(
                f"{result.file.name} has no low figure for {result.series.driver}; leave out --low"
            )
    groups = [group.best() if args.best else group for group in arrange(results, look)]
    require("size", args.size, sorted(size for group in groups for size in group.sizes))

    from .report import Report

    return Report(groups, args.size, args.designers, args.plot, look)


def bulk_report(files: list[BulkFile], args: argparse.Namespace) -> Document:
    given = [option for option in NOT_FOR_BULK if getattr(args, option)]
    if given := given + ["plot"] * (args.plot != "sizes"):
        raise ReportError(f"--{given[0]} does not apply to the results of make bench-bulk")
    names = [name for file in files for job in file.jobs for name in (job.cipher, job.label)]
    look = chosen_look(args, [*filter(None, names), *(file.name for file in files)])

    from .bulk_report import BulkReport

    return BulkReport(files, look)


def run_report(args: argparse.Namespace) -> int:
    files = load(args.files)
    bulk = [file for file in files if isinstance(file, BulkFile)]
    if len(bulk) == len(files):
        document = bulk_report(bulk, args)
    else:
        document = cipher_report(from_cpbench(files), args)
    if args.output:
        output.write(document, args.output, args.files, args.bare)
    else:
        streams.show(to_markdown.render(document.title, document.blocks(), None))
    return 0


def run_compare(args: argparse.Namespace) -> int:
    if len(args.files) == 2 and not args.old and not args.new:
        args.old, args.new = args.files[:1], args.files[1:]
    elif args.files or not args.old or not args.new:
        raise ReportError("compare takes two files, OLD and NEW, or --old FILE... --new FILE...")
    paths = args.old + args.new
    files = from_cpbench(load(paths))
    old, new = pool(files[: len(args.old)]), pool(files[len(args.old) :])
    if old.clock != new.clock and not args.mix_clocks:
        raise ReportError(
            f"{old.name} was timed by the {old.clock} clock and {new.name} by the {new.clock} "
            "clock, and their figures do not compare; measure both with one clock, "
            "or pass --mix-clocks"
        )
    look = chosen_look(args, names_in([old, new]))
    chosen = select(old.results + new.results, args)
    for file in (old, new):
        file.results = [result for result in chosen if result.file is file]

    comparison = Comparison(old, new, args.threshold, look)
    if args.output:
        output.write(comparison, args.output, paths, args.bare)
    streams.show(f"{comparison.summary}\n" if args.output else comparison.text())
    return EXIT_SLOWER if comparison.counts[SLOWER] else 0


def parse(parser: argparse.ArgumentParser, argv: list[str]) -> argparse.Namespace:
    """argparse ignores a write that fails, so its help and its errors are passed on from here."""
    out, err = io.StringIO(), io.StringIO()
    try:
        with redirect_stdout(out), redirect_stderr(err):
            return parser.parse_intermixed_args(argv)
    finally:
        streams.tell(err.getvalue())
        if out.getvalue():
            streams.show(out.getvalue())


def lacking(error: ModuleNotFoundError) -> str:
    """Debian's packages serve only Debian's own Python."""
    if sys.executable.startswith("/usr/bin/"):
        remedy = "install the packages python3-matplotlib and python3-scipy"
    else:
        remedy = f"run `{sys.executable} -m pip install matplotlib scipy`"
    return f"{sys.executable} has no module {error.name}; {remedy}"


def run(argv: list[str]) -> int:
    try:
        if argv[:1] == ["compare"]:
            return run_compare(parse(compare_parser(), argv[1:]))
        return run_report(parse(report_parser(), argv))
    except ReportError as error:
        message = printable(str(error))
    except ModuleNotFoundError as error:
        message = lacking(error)
    except MemoryError:
        message = "out of memory; give fewer files, or choose results with --alg or --via"
    except OSError as error:  # Matplotlib, for one, needs a folder that it can write.
        message = printable(str(error))
    except Exception:  # Left to Python, this would end with the status that means "slower".
        message = f"a fault in this program; please report it\n{traceback.format_exc().rstrip()}"
    streams.tell(f"{PROGRAM}: {message}\n")
    return EXIT_TROUBLE


def main() -> int:
    # End quietly on Ctrl-C and on a closed pipe, as other filters do.
    for name in ("SIGINT", "SIGPIPE"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    status = run(sys.argv[1:])
    streams.tell("")  # A library's warning may be waiting there, unable to be written.
    return status
