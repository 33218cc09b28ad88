"""What a model is told about the book, and the check of what it says about it."""

from roomy_orchestrator.context.book import Book
from roomy_orchestrator.context.build import build_context
from roomy_orchestrator.context.citations import check_answer, mark_inventions
from roomy_orchestrator.context.inquiry import Context, Inquiry, Sources, Turn
from roomy_orchestrator.context.library import Library

__all__ = [
    "Book",
    "Context",
    "Inquiry",
    "Library",
    "Sources",
    "Turn",
    "build_context",
    "check_answer",
    "mark_inventions",
]
