"""Runs Python skills, one call at a time. worker-protocol.ts describes what it reads and writes."""

from __future__ import annotations

import dataclasses
import enum
import importlib
import importlib.util
import inspect
import json
import math
import os
import sys
import time
import types
from pathlib import Path
from typing import Any, Awaitable, Callable, Mapping, TextIO

MARKER = "@@skillgauge "
# The package under which a library is imported if its own name is taken, as when a group is named "calendar".
ALIAS = "_skills"

event_loop: Any = None


class Importer:
    """Imports the files of one folder so that relative, sibling and absolute imports all work."""

    def __init__(self, folder: Path, root: Path) -> None:
        top = folder
        while (top.parent / "__init__.py").exists() and top.parent != top:
            top = top.parent
        # A package of several levels is imported under its own name, as its authors do.
        self.root = top.parent if top != folder or (root != folder and root not in folder.parents) else root
        for ancestor in reversed([folder, *folder.parents]):
            if self.root in ancestor.parents and "." in ancestor.name:
                self.root = ancestor  # A dot cannot be part of a module's name.

        # After the standard library, so that a sibling named "http.py" hides nothing.
        installed = next((at for at, entry in enumerate(sys.path) if "-packages" in entry), len(sys.path))
        sys.path[installed:installed] = [str(path) for path in (folder, self.root, root, folder.parent)]
        self.own = (str(self.root), str(root))

    def load(self, file: Path) -> types.ModuleType:
        parts = file.relative_to(self.root).with_suffix("").parts
        spec = importlib.util.find_spec(parts[0])
        places = [spec.origin or "", *(spec.submodule_search_locations or [])] if spec else []
        if str(self.root / parts[0]) in places or str(file) in places:
            return importlib.import_module(".".join(parts))
        sys.modules.setdefault(ALIAS, types.ModuleType(ALIAS)).__path__ = [str(self.root)]
        return importlib.import_module(".".join([ALIAS, *parts]))

    def forget(self) -> None:
        """The library's own modules run again on their next import. Installed packages stay loaded."""
        for name, module in list(sys.modules.items()):
            members = getattr(module, "__dict__", {})
            # A package without an __init__.py has only a path, and holds on to its old submodules.
            place = members.get("__file__") or next(iter(getattr(members.get("__path__"), "_path", [])), "")
            is_own = place.startswith(self.own) and "-packages" not in place and not place.startswith(sys.base_prefix)
            if name == ALIAS or (is_own and name != "__main__"):
                del sys.modules[name]


def find_function(module: types.ModuleType, name: str) -> Callable[..., Any]:
    function: Callable[..., Any] | None = getattr(module, name.replace("-", "_"), None)
    if function is None or not callable(function):
        raise ImportError(f'it defines no function named "{name}"')
    return function


def wait_for(awaitable: Awaitable[Any]) -> Any:
    # One loop for every call, since a skill may keep a client that is bound to it.
    global event_loop
    if event_loop is None:
        import asyncio

        event_loop = asyncio.new_event_loop()
        asyncio.set_event_loop(event_loop)
    return event_loop.run_until_complete(awaitable)


def to_json(value: Any) -> Any:
    """The value as JSON can hold it. NaN and infinity become null, as in JavaScript."""
    if isinstance(value, enum.Enum):
        return to_json(value.value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, Mapping):
        return {to_json(key): to_json(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, set, frozenset)):
        return [to_json(item) for item in (value if isinstance(value, (list, tuple)) else sorted(value, key=repr))]
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return to_json(dataclasses.asdict(value))
    if hasattr(value, "model_dump"):
        return to_json(value.model_dump(mode="json"))
    for method in ("isoformat", "tolist", "to_dict", "__fspath__", "__float__"):
        if hasattr(value, method):
            return to_json(getattr(value, method)())
    if type(value).__name__ == "UUID":
        return str(value)
    raise TypeError(f"the result holds a {type(value).__name__}, which is not JSON")


def exit_status(error: BaseException | None) -> int:
    """The status with which Python would end after this error, or after none."""
    code = error.code if isinstance(error, SystemExit) else error
    return code if isinstance(code, int) else int(code is not None)


def serve(jobs: TextIO, reports: TextIO) -> None:
    own_pid = os.getpid()

    def report(**message: Any) -> None:
        # A child that a skill has forked may come back here too. It must neither answer nor take the next job.
        if os.getpid() != own_pid:
            os._exit(exit_status(sys.exc_info()[1]))
        message["ms"] = (time.perf_counter() - started_at) * 1000
        print(MARKER + json.dumps(to_json(message)), file=reports, flush=True)

    importer, folder = None, None
    for line in jobs:
        job = json.loads(line)
        failure, started_at = "unloadable", time.perf_counter()
        try:
            file = Path(job["code"]["file"])
            importer = importer or Importer(file.parent, Path(job["importRoot"]))
            # A module may open files on import, so it is imported again for each new working folder.
            if folder not in (None, job["folder"]):
                importer.forget()
            folder = job["folder"]
            os.chdir(folder)
            function = find_function(importer.load(file), job["code"]["name"])
            failure, started_at = "threw", time.perf_counter()
            report(event="started")
            value = function(**job["input"]) if job["spread"] else function(job["input"])
            report(event="returned", value=wait_for(value) if inspect.isawaitable(value) else value)
        except BaseException as error:  # sys.exit() in a skill ends that call only.
            report(event=failure, message=f"{type(error).__name__}: {error}")


def main() -> None:
    del sys.path[0]  # This file's own folder.
    # Skills get other descriptors, so that neither print() nor input() can touch the protocol.
    jobs = os.fdopen(os.dup(0), encoding="utf-8")
    reports = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    serve(jobs, reports)
    os._exit(0)  # A thread that a skill left behind must not outlive the harness.


if __name__ == "__main__":
    main()
