"""Proposed versions, which the orchestrator makes from a model's reply and the gateway from a chat answer."""
