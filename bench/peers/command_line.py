"""Gives a peer the commands `ask QUESTION` and `serve --port N`, with askdb's flags."""

# mypy: disable-error-code="import-not-found"

import argparse
from collections.abc import Callable
from typing import Any


def run(
    make_agent: Callable[[argparse.Namespace], Any],
    ask: Callable[[Any, str], str],
    make_app: Callable[[Any], Any],
) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["ask", "serve"])
    parser.add_argument("question", nargs="?")
    parser.add_argument("--port", type=int)
    for flag in ("--db", "--base-url", "--model"):
        parser.add_argument(flag, required=True)
    arguments = parser.parse_args()
    agent = make_agent(arguments)
    if arguments.command == "ask":
        print(ask(agent, arguments.question))
        return
    # A server's parts are imported late, so that a question from the shell does not pay for them.
    import uvicorn

    uvicorn.run(make_app(agent), host="127.0.0.1", port=arguments.port, log_level="warning")
