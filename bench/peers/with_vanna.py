"""Vanna's agent as its README sets it up, with its SQL tool alone, and its own server."""

# mypy: disable-error-code="import-not-found, misc"

import argparse
import asyncio
from typing import Any

from vanna import Agent
from vanna.core.registry import ToolRegistry
from vanna.core.user import RequestContext, User, UserResolver
from vanna.integrations.local.agent_memory import DemoAgentMemory
from vanna.integrations.openai import OpenAILlmService
from vanna.integrations.sqlite import SqliteRunner
from vanna.tools import RunSqlTool

from bench.peers import command_line


class OneUser(UserResolver):
    async def resolve_user(self, request_context: RequestContext) -> User:
        return User(id="analyst")


def make_agent(arguments: argparse.Namespace) -> Any:
    tools = ToolRegistry()
    tools.register_local_tool(RunSqlTool(sql_runner=SqliteRunner(arguments.db)), access_groups=[])
    return Agent(
        llm_service=OpenAILlmService(arguments.model, "none", base_url=arguments.base_url),
        tool_registry=tools,
        user_resolver=OneUser(),
        agent_memory=DemoAgentMemory(),
    )


def ask(agent: Any, question: str) -> str:
    async def texts() -> list[str]:
        components = agent.send_message(RequestContext(), question)
        return [each.simple_component.text async for each in components if each.simple_component]

    return "\n".join(asyncio.run(texts()))


def make_app(agent: Any) -> Any:
    from vanna.servers.fastapi import VannaFastAPIServer

    return VannaFastAPIServer(agent).create_app()


if __name__ == "__main__":
    command_line.run(make_agent, ask, make_app)
