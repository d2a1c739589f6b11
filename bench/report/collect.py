"""Print what a real model writes about each result, for labelling in sentences.txt.

The statement is scripted. askdb's request for the prose goes on to Ollama, without the schema.

Usage: .venv/bin/python -m bench.report.collect OLLAMA_URL MODEL
"""

import json
import subprocess
import sys
import urllib.request

from bench.common import PROGRAM
from bench.report.cases import read_cases
from tests.support.model import Model, says
from tests.support.server import Request, Response


def write_prose(request: Request) -> Response:
    url, name = sys.argv[1:]
    messages = request.json["messages"][-1:]
    options = {"temperature": 0, "num_predict": 90, "num_thread": 1}
    body = json.dumps({"model": name, "messages": messages, "stream": False, "options": options})
    with urllib.request.urlopen(f"{url}/api/chat", body.encode()) as response:
        prose = json.load(response)["message"]["content"]
    print(prose, flush=True)
    return says(prose)


def main() -> None:
    with Model() as model:
        for case in read_cases().values():
            if case.is_available and len(case.statements) == 1:
                print(f"== {case.name}", flush=True)
                model.script(says(case.statements[0]), write_prose)
                flags = [f"--db={case.database}", f"--base-url={model.url}", "--model=relayed"]
                command = [str(PROGRAM), "ask", "--mode=direct", *flags, case.question]
                subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


if __name__ == "__main__":
    main()
