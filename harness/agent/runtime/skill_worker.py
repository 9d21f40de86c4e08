"""Runs Python skills, one call at a time. worker-protocol.ts describes what it reads and writes."""

from __future__ import annotations

import dataclasses
import importlib
import inspect
import json
import os
import sys
import time
import types
from pathlib import Path
from typing import Any, Awaitable, Callable, TextIO

MARKER = "@@skillgauge "
# Skills are imported under this made-up package, so that a group named "calendar" or "email" hides nothing.
ROOT_PACKAGE = "_skills"

event_loop: Any = None


def import_file(file: Path, project: Path) -> types.ModuleType:
    """Imports a file so that relative, sibling and project-level imports all work."""
    top = file.parent
    while (top / "__init__.py").exists() and top.parent != top:
        top = top.parent
    root = project if project in top.parents else top
    for folder in reversed(file.parents):
        if root in folder.parents and "." in folder.name:
            root = folder  # A dot cannot be part of a module's name.

    if ROOT_PACKAGE not in sys.modules:
        package = types.ModuleType(ROOT_PACKAGE)
        package.__path__ = [str(root)]
        sys.modules[ROOT_PACKAGE] = package
        sys.path[:1] = [str(file.parent)]
        sys.path += [str(top), str(top.parent), str(project)]
    return importlib.import_module(".".join([ROOT_PACKAGE, *file.relative_to(root).with_suffix("").parts]))


def load(job: dict[str, Any]) -> Callable[..., Any]:
    name = job["code"]["name"]
    module = import_file(Path(job["code"]["file"]), Path(job["project"]))
    function = getattr(module, name, None)
    if not callable(function):
        raise ImportError(f'it defines no function named "{name}"')
    return function  # type: ignore[no-any-return]


def wait_for(awaitable: Awaitable[Any]) -> Any:
    # One loop for every call, since a skill may keep a client that is bound to it.
    global event_loop
    if event_loop is None:
        import asyncio

        event_loop = asyncio.new_event_loop()
        asyncio.set_event_loop(event_loop)
    return event_loop.run_until_complete(awaitable)


def plain(value: Any) -> Any:
    """Turns what `json` does not know into something that it does."""
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    for method in ("model_dump", "isoformat", "tolist", "to_dict", "__fspath__", "__float__"):
        if hasattr(value, method):
            return getattr(value, method)()
    if isinstance(value, (set, frozenset)):
        return sorted(value, key=repr)
    raise TypeError(f"the result holds a {type(value).__name__}, which is not JSON")


def serve(jobs: TextIO, reports: TextIO) -> None:
    def report(**message: Any) -> None:
        message["ms"] = (time.perf_counter() - started_at) * 1000
        # NaN and Infinity are not JSON, so they become null, as in JavaScript.
        strict = json.loads(json.dumps(message, default=plain), parse_constant=lambda _name: None)
        print(MARKER + json.dumps(strict), file=reports, flush=True)

    for line in jobs:
        job = json.loads(line)
        failure, started_at = "unloadable", time.perf_counter()
        try:
            os.chdir(job["project"])
            function = load(job)
            os.chdir(job["folder"])
            failure, started_at = "threw", time.perf_counter()
            report(event="started")
            value = function(**job["input"]) if job["spread"] else function(job["input"])
            report(event="returned", value=wait_for(value) if inspect.isawaitable(value) else value)
        except BaseException as error:  # sys.exit() in a skill ends that call only.
            report(event=failure, message=f"{type(error).__name__}: {error}")


def main() -> None:
    # Skills get other descriptors, so that neither print() nor input() can touch the protocol.
    jobs = os.fdopen(os.dup(0), encoding="utf-8")
    reports = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    serve(jobs, reports)
    os._exit(0)  # A thread that a skill left behind must not outlive the harness.


if __name__ == "__main__":
    main()
