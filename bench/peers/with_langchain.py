"""LangChain's SQL agent: its toolkit and its prompt. It has no server, so FastAPI is its front."""

# mypy: disable-error-code="import-not-found, untyped-decorator"

import argparse
from typing import Any

from langchain.agents import create_agent
from langchain_community.agent_toolkits import SQLDatabaseToolkit
from langchain_community.agent_toolkits.sql.prompt import SQL_PREFIX
from langchain_community.utilities import SQLDatabase
from langchain_openai import ChatOpenAI

from bench.peers import command_line


def make_agent(arguments: argparse.Namespace) -> Any:
    model = ChatOpenAI(model=arguments.model, base_url=arguments.base_url, api_key="none")
    database = SQLDatabase.from_uri(f"sqlite:///{arguments.db}")
    return create_agent(
        model,
        SQLDatabaseToolkit(db=database, llm=model).get_tools(),
        system_prompt=SQL_PREFIX.format(dialect=database.dialect, top_k=5),
    )


def opening(question: str) -> dict[str, Any]:
    return {"messages": [{"role": "user", "content": question}]}


def rows_and_answer(state: dict[str, Any]) -> str:
    return "\n".join(message.content for message in state["messages"][-2:])


def ask(agent: Any, question: str) -> str:
    return rows_and_answer(agent.invoke(opening(question)))


def make_app(agent: Any) -> Any:
    from fastapi import FastAPI

    app = FastAPI()

    @app.post("/ask")
    async def answer(body: dict[str, str]) -> str:
        return rows_and_answer(await agent.ainvoke(opening(body["question"])))

    return app


if __name__ == "__main__":
    command_line.run(make_agent, ask, make_app)
