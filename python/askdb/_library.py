"""The functions of askdb.h that the binding calls, and how text and errors cross over."""

import ctypes
import json
import os
from ctypes import CFUNCTYPE, POINTER, c_bool, c_char_p, c_double, c_int, c_size_t, c_void_p
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from askdb._errors import Error

# AskdbEventHandler and AskdbToolHandler have the same shape.
Handler = CFUNCTYPE(None, c_void_p, c_void_p)
_OBJECT, _TEXT, _ERROR = c_void_p, c_char_p, POINTER(c_void_p)

# The result, then the parameters. These may wait, so they release the GIL.
BLOCKING: dict[str, tuple[Any, ...]] = {
    "askdb_config_load": (c_bool, _OBJECT, _TEXT, _ERROR),
    "askdb_open": (_OBJECT, _OBJECT, _OBJECT, _ERROR),
    "askdb_ask": (_OBJECT, _OBJECT, _OBJECT, _TEXT, Handler, _OBJECT, _OBJECT),
    "askdb_run_sql": (_OBJECT, _OBJECT, _TEXT, _OBJECT, _ERROR),
    "askdb_close": (None, _OBJECT),
}
# These keep it: beside a busy thread, getting it back would cost milliseconds for each cell.
IMMEDIATE: dict[str, tuple[Any, ...]] = {
    "askdb_version": (_TEXT,),
    "askdb_free": (None, _OBJECT),
    "askdb_error_code": (_TEXT, _OBJECT),
    "askdb_error_message": (_TEXT, _OBJECT),
    "askdb_error_hint": (_TEXT, _OBJECT),
    "askdb_error_free": (None, _OBJECT),
    "askdb_config_new": (_OBJECT,),
    "askdb_config_set": (c_bool, _OBJECT, _TEXT, _TEXT, _ERROR),
    "askdb_config_notice": (_TEXT, _OBJECT, c_size_t),
    "askdb_config_free": (None, _OBJECT),
    "askdb_cancel_new": (_OBJECT,),
    "askdb_cancel_request": (None, _OBJECT),
    "askdb_cancel_is_requested": (c_bool, _OBJECT),
    "askdb_cancel_free": (None, _OBJECT),
    "askdb_query_sql": (_TEXT, _OBJECT),
    "askdb_query_column_count": (c_size_t, _OBJECT),
    "askdb_query_column_name": (_TEXT, _OBJECT, c_size_t),
    "askdb_query_column_type": (_TEXT, _OBJECT, c_size_t),
    "askdb_query_row_count": (c_size_t, _OBJECT),
    "askdb_query_value_type": (c_int, _OBJECT, c_size_t, c_size_t),
    "askdb_query_value_text": (_TEXT, _OBJECT, c_size_t, c_size_t),
    "askdb_query_value_number": (c_double, _OBJECT, c_size_t, c_size_t),
    "askdb_query_truncation": (_TEXT, _OBJECT),
    "askdb_query_warning_code": (_TEXT, _OBJECT, c_size_t),
    "askdb_query_warning_message": (_TEXT, _OBJECT, c_size_t),
    "askdb_query_free": (None, _OBJECT),
    "askdb_answer_query_count": (c_size_t, _OBJECT),
    "askdb_answer_query": (_OBJECT, _OBJECT, c_size_t),
    "askdb_answer_error": (_OBJECT, _OBJECT),
    "askdb_answer_json": (_OBJECT, _OBJECT),
    "askdb_answer_free": (None, _OBJECT),
    "askdb_event_kind": (c_int, _OBJECT),
    "askdb_event_text": (_TEXT, _OBJECT),
    "askdb_event_query": (_OBJECT, _OBJECT),
    "askdb_event_error": (_OBJECT, _OBJECT),
    "askdb_event_answer": (_OBJECT, _OBJECT),
    "askdb_event_json": (_OBJECT, _OBJECT),
    "askdb_event_approve": (None, _OBJECT, _TEXT),
    "askdb_database_name": (_TEXT, _OBJECT),
    "askdb_conversation_new": (_OBJECT, _TEXT),
    "askdb_conversation_free": (None, _OBJECT),
    "askdb_add_tool": (c_bool, _OBJECT, _TEXT, _TEXT, _TEXT, Handler, _OBJECT, _ERROR),
    "askdb_tool_call_arguments": (_TEXT, _OBJECT),
    "askdb_tool_call_reply": (None, _OBJECT, _TEXT),
    "askdb_tool_call_fail": (None, _OBJECT, _TEXT),
}


def _load() -> SimpleNamespace:
    path = str(Path(__file__).with_name("libaskdb.so"))
    try:
        parts = (ctypes.CDLL(path), BLOCKING), (ctypes.PyDLL(path), IMMEDIATE)
    except OSError as cause:
        raise ImportError(
            f"could not load askdb's library: {cause}\n"
            "hint: Install the system libraries that docs/installing.md lists, "
            "or build the wheel on this system."
        ) from None
    functions = SimpleNamespace()
    for library, signatures in parts:
        for name, (result, *parameters) in signatures.items():
            function = library[name]
            function.restype, function.argtypes = result, parameters
            setattr(functions, name, function)
    return functions


c = _load()


def encode(text: str, what: str) -> bytes:
    """C would stop reading at a NUL, and go on with half of the text."""
    if not isinstance(text, str):
        raise TypeError(f"{what} must be a str, not {type(text).__name__}")
    if "\0" in text:
        raise Error("config", f"{what} holds a NUL character", "Remove it.")
    return text.encode(errors="surrogateescape")


def encode_path(path: str | os.PathLike[str], what: str) -> bytes:
    return encode(os.fspath(path), what)


def decode(text: bytes | None) -> str:
    return (text or b"").decode(errors="replace")


def take_json(text: int) -> Any:
    try:
        return json.loads(decode(ctypes.string_at(text)))
    finally:
        c.askdb_free(text)


def read_error(error: int | c_void_p) -> Error:
    parts = c.askdb_error_code, c.askdb_error_message, c.askdb_error_hint
    return Error(*(decode(part(error)) for part in parts))


def checked(function: Any, *arguments: object) -> Any:
    """Calls a function whose last parameter is an `AskdbError **`, and raises that error."""
    error = c_void_p()
    result = function(*arguments, ctypes.byref(error))
    if result:
        return result
    try:
        raise read_error(error)
    finally:
        c.askdb_error_free(error)
