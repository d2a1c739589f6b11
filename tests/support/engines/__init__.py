"""The server classes of this folder's modules, by engine."""

import importlib
import pkgutil

from tests.support.engines.base import DatabaseServer


def _descendants(parent):
    for child in parent.__subclasses__():
        yield child
        yield from _descendants(child)


for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
CLASSES = list(_descendants(DatabaseServer))
ENGINES = sorted({each.engine for each in CLASSES if each.title})
SERVER_ENGINES = sorted({each.engine for each in CLASSES if each.title and each.has_server})


def server_class(engine, is_newest=False):
    classes = [each for each in CLASSES if each.engine == engine]
    return next((each for each in classes if each.is_newest == is_newest), classes[0])
