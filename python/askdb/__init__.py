"""Ask a database a question in plain language. docs/python.md is the guide.

with askdb.connect("shop.db") as shop:
    print(shop.ask("Which 5 countries have the most customers?"))
"""

from askdb import _library
from askdb._database import Conversation, Database, connect
from askdb._errors import Error, ToolError
from askdb._results import Answer, Caveat, Column, Event, Query

__version__: str = _library.c.askdb_version().decode()
__all__ = [
    "Answer",
    "Caveat",
    "Column",
    "Conversation",
    "Database",
    "Error",
    "Event",
    "Query",
    "ToolError",
    "connect",
]
