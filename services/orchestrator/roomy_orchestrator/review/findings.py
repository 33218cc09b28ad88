"""Findings, and their order."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, get_args

from roomy_core.reviews import FindingKind, Quotation, Severity, same_finding
from roomy_orchestrator.context.markup import shortened

MOST_FINDINGS = 200
_SENTENCE_TOKENS = 200


@dataclass(frozen=True)
class Finding:
    kind: FindingKind
    severity: Severity
    text: str
    suggestion: str
    quotations: list[Quotation]
    canon: str | None = None

    @classmethod
    def of(
        cls, kind: FindingKind, said: Mapping[str, Any], quotations: list[Quotation], canon: str | None = None
    ) -> "Finding":
        return cls(kind, said["severity"], line(said["text"]), line(said.get("suggestion", "")), quotations, canon)


def line(text: str, tokens: int = _SENTENCE_TOKENS) -> str:
    return shortened(" ".join(text.split()), tokens)


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    """The gravest first, then those that concern the whole book, then in story order. A repeat is left out."""
    severities, kinds = get_args(Severity), get_args(FindingKind)

    def rank(finding: Finding) -> tuple[int, ...]:
        first = finding.quotations[0]
        return severities.index(finding.severity), kinds.index(finding.kind), first["chapter"], first["start"]

    kept: list[Finding] = []
    for finding in sorted(findings, key=rank):
        if len(kept) == MOST_FINDINGS:
            break
        if finding.text and not any(_repeats(finding, earlier) for earlier in kept):
            kept.append(finding)
    return kept


def _repeats(finding: Finding, earlier: Finding) -> bool:
    return finding.quotations[0]["chapter"] == earlier.quotations[0]["chapter"] and same_finding(finding, earlier)
