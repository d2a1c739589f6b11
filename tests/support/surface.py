"""What callers can depend on, read from the built program and library as one line a fact."""

import re
import subprocess


def read_help(askdb):
    """The commands, and for each flag whether it takes a value."""
    text = askdb("--help").out
    commands = re.findall(r"^  askdb (\w+)", text.partition("Examples:")[0], re.MULTILINE)
    flags = {}
    for letter, name, value in re.findall(r"^  (?:(-\w), )?(--[\w-]+)( \S)?", text, re.MULTILINE):
        flags |= dict.fromkeys(filter(None, (letter, name)), bool(value))
    return commands, flags


def command_line(askdb):
    commands, flags = read_help(askdb)
    return {f"askdb {name}" for name in commands} | {
        f"{flag} VALUE" if has_value else flag for flag, has_value in flags.items()
    }


def library(path, header):
    """Each symbol with its version and prototype, and the number of each enumerator."""
    listing = subprocess.run(
        ["nm", "--dynamic", "--defined-only", path], check=True, capture_output=True, text=True
    ).stdout
    code = " ".join(re.sub(r"/\*.*?\*/|^#.*?$", "", header, flags=re.DOTALL | re.MULTILINE).split())
    prototypes = {
        found[2]: found[1] for found in re.finditer(r"(?<=;)([\w *]*\b(\w+)\([^)]*\))", code)
    }
    facts = {
        f"{version} {without_names(prototypes[name])}"
        for name, version in re.findall(r" T (\w+)@@(\S+)", listing)
    }
    facts |= {without_names(handler) for handler in re.findall(r"typedef \w+ \(\*[^;]*", code)}
    for names in re.findall(r"typedef enum \{(.*?)\}", code):
        facts |= {f"{name} = {number}" for number, name in enumerate(re.findall(r"\w+", names))}
    return facts


def without_names(prototype):
    head, _, parameters = prototype.strip().rpartition("(")
    return f"{head}({re.sub(r'(?<=[ *])[a-z_0-9]+(?=[,)])', '', parameters)}".replace(
        " ,", ","
    ).replace(" )", ")")


def fields(value, path):
    """The path and type of each member. Null says only that the member is there."""
    if isinstance(value, dict):
        return {path}.union(*(fields(member, f"{path}.{key}") for key, member in value.items()))
    if isinstance(value, list):
        return {path}.union(*(fields(item, f"{path}[]") for item in value))
    kind = {str: "text", bool: "boolean", int: "number", float: "number"}.get(type(value))
    return {f"{path}: {kind}", path} if kind else {path}


def schema_fields(schema, path):
    """The same for a JSON Schema, where a reference stands for the schema that it names."""
    facts = set()
    if "$ref" in schema:
        facts.add(f"{path}: {schema['$ref'].split('/')[-1]}")
    kinds = schema.get("type", [])
    facts |= {f"{path}: {kind}" for kind in ([kinds] if isinstance(kinds, str) else kinds)}
    constants = [schema["const"]] if "const" in schema else schema.get("enum", [])
    facts |= {f"{path} = {constant}" for constant in constants}
    for key, member in schema.get("properties", {}).items():
        facts |= schema_fields(member, f"{path}.{key}") or {f"{path}.{key}"}
    for part in (part for key in ("oneOf", "anyOf", "allOf") for part in schema.get(key, [])):
        facts |= schema_fields(part, path)
    return facts | (schema_fields(schema["items"], f"{path}[]") if "items" in schema else set())


def routes(document):
    facts = set()
    for name, schema in document["components"]["schemas"].items():
        facts |= schema_fields(schema, name)
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            route = f"{method.upper()} {path}"
            facts |= {
                route,
                *(
                    f"{route} ?{p.get('name') or p['$ref']}"
                    for p in operation.get("parameters", [])
                ),
            }
            parts = {"takes": operation.get("requestBody", {}), **operation["responses"]}
            for label, part in parts.items():
                for content in part.get("content", {}).values():
                    facts |= schema_fields(content.get("schema", {}), f"{route} {label}")
    return facts
