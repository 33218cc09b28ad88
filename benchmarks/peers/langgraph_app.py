"""The peer chat app: a LangGraph supervisor with PostgreSQL checkpoints behind FastAPI.

It runs in its own environment. It has no sign-in, guard, retrieval, tracing or call records, and it passes the
supervisor's tokens on without parsing them: all of that is in its favour.
"""

import operator
import os
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated

from fastapi import FastAPI, Request
from fastapi.sse import EventSourceResponse
from langchain_anthropic import ChatAnthropic
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.types import Send
from psycopg.rows import dict_row
from psycopg_pool import AsyncConnectionPool
from pydantic import BaseModel

CONTEXT = SystemMessage(Path(os.environ["PEER_CONTEXT"]).read_text(encoding="utf-8"))
Chat = ChatAnthropic if os.environ["PEER_FORMAT"] == "anthropic" else ChatOpenAI
model = Chat(model="scripted", base_url=os.environ["PEER_URL"], api_key=os.environ["PEER_KEY"], max_tokens=2000)


class Task(BaseModel):
    id: str
    task: str


class Decision(BaseModel):
    specialists: list[Task]
    direct_answer: str


class State(MessagesState):
    tasks: list[dict]
    opinions: Annotated[list[str], operator.add]


decider = model.with_structured_output(Decision, method="json_schema")


async def supervisor(state: State):
    decision = await decider.ainvoke([CONTEXT, *state["messages"]])
    answer = [] if decision.specialists else [AIMessage(decision.direct_answer)]
    return {"tasks": [task.model_dump() for task in decision.specialists], "messages": answer}


def fan_out(state: State):
    return [Send("specialist", {"messages": state["messages"], **task}) for task in state["tasks"]] or END


async def specialist(state: dict):
    reply = await model.ainvoke([CONTEXT, *state["messages"], HumanMessage(state["task"])], {"tags": ["nostream"]})
    return {"opinions": [reply.text]}


async def synthesis(state: State):
    opinions = HumanMessage("\n".join(state["opinions"][-len(state["tasks"]) :]))
    return {"messages": [await model.ainvoke([CONTEXT, *state["messages"], opinions])]}


@asynccontextmanager
async def lifespan(app):
    builder = StateGraph(State).add_node(supervisor).add_node(specialist).add_node(synthesis)
    builder.add_edge(START, "supervisor").add_conditional_edges("supervisor", fan_out, ["specialist", END])
    builder.add_edge("specialist", "synthesis")
    options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
    async with AsyncConnectionPool(os.environ["PEER_DATABASE_URL"], kwargs=options, max_size=20, open=False) as pool:
        checkpointer = AsyncPostgresSaver(pool)
        await checkpointer.setup()
        app.state.graph = builder.compile(checkpointer=checkpointer)
        yield


app = FastAPI(lifespan=lifespan)


class Question(BaseModel):
    text: str


@app.post("/threads/{thread_id}", response_class=EventSourceResponse)
async def ask(thread_id: str, question: Question, request: Request):
    config = {"configurable": {"thread_id": thread_id}}
    turn = {"messages": [HumanMessage(question.text)]}
    async for token, _ in request.app.state.graph.astream(turn, config, stream_mode="messages"):
        if token.text:
            yield {"delta": token.text}
    yield {"type": "RUN_FINISHED"}
