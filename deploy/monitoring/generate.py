"""Writes the Prometheus component's rules from alerts.yaml, and its Grafana dashboard from the panels below."""

import json
import re
import textwrap
from pathlib import Path

HERE = Path(__file__).parent
COMPONENT = HERE.parent / "k8s/components/prometheus"
SOURCE = {"type": "prometheus", "uid": "${source}"}


def rate(series: str, by: str) -> str:
    return f"sum by ({by}) (rate({series}[$__rate_interval]))"


def p95(histogram: str, by: str, only: str = "") -> str:
    return f"histogram_quantile(0.95, {rate(f'{histogram}_bucket{only}', f'{by}, le')})"


# Rows of (title, unit, query). A legend is made of the labels that its query groups by.
ROWS = {
    "Objectives": [
        ("Budget burn over an hour (1 spends it exactly)", "none", "max by (objective) (objective:roomy_burn:1h)"),
        (
            "Budget left over 30 days",
            "percentunit",
            "1 - max by (objective) (sum_over_time(objective:roomy_misses:rate5m[30d])"
            " / sum_over_time(objective:roomy_events:rate5m[30d]) / objective:roomy_budget:ratio)",
        ),
        ("First word in chat, p95", "s", p95("roomy_first_word_seconds", "path", '{kind="chat"}')),
    ],
    "Gateway": [
        ("Requests", "reqps", rate("roomy_http_request_duration_seconds_count", "status")),
        ("Slowest routes, p95", "s", f"topk(8, {p95('roomy_http_request_duration_seconds', 'method, route')})"),
        ("Open requests", "none", "sum by (kind) (roomy_http_open_requests)"),
    ],
    "Runs": [
        ("Ended", "ops", rate("roomy_runs_ended_total", "kind, status")),
        ("Length, p95", "s", p95("roomy_run_seconds", "kind")),
        ("In progress", "none", "sum by (instance) (roomy_runs_owned)"),
        ("Waiting for an orchestrator", "none", "max by (job) (roomy_runs_waiting)"),
        ("Takeovers", "ops", rate("roomy_run_takeovers_total", "job")),
        ("Jobs done", "ops", rate("roomy_jobs_done_total", "name, status")),
    ],
    "Queues": [
        ("Waiting messages and dead letters", "none", "max by (queue) (roomy_queue_messages)"),
        (
            "Workers' slots in use",
            "percentunit",
            "sum by (lane) (roomy_jobs_in_hand) / sum by (lane) (roomy_job_slots)",
        ),
        ("Connected to RabbitMQ", "percentunit", "avg by (job, link) (roomy_broker_connected)"),
    ],
    "Models": [
        ("Calls, after any fallback", "ops", rate("roomy_llm_calls_total", "outcome")),
        ("Attempts", "ops", rate("roomy_llm_attempts_total", "provider, status, error_code")),
        ("Provider's first text, p95", "s", p95("roomy_llm_first_text_seconds", "provider")),
        ("Cost an hour", "currencyUSD", f"3600 * {rate('roomy_llm_cost_usd_total', 'scope, model')}"),
        ("Tokens a second", "short", rate("roomy_llm_tokens_total", "provider, kind")),
        ("Open breakers", "none", "max by (provider, model) (roomy_llm_breaker_open)"),
        ("Slots in use", "none", "sum by (provider) (roomy_llm_slots_busy)"),
        ("Calls waiting for a slot", "none", "sum by (provider) (roomy_llm_slots_waiting)"),
        ("Call records lost", "ops", rate("roomy_llm_records_lost_total", "job")),
    ],
    "Processes": [
        ("Replicas", "none", "count by (job, version) (roomy_build_info)"),
        ("CPU, in cores", "none", rate('process_cpu_seconds_total{job=~"roomy-.*"}', "job, instance")),
        ("Memory of the largest replica", "bytes", 'max by (job) (process_resident_memory_bytes{job=~"roomy-.*"})'),
        ("Event-loop lag, p95", "s", p95("roomy_event_loop_lag_seconds", "job")),
        ("Fullest database pool", "percentunit", "max by (job) (roomy_database_pool_busy / roomy_database_pool_size)"),
        ("Reaching the database", "percentunit", "avg by (job) (roomy_database_up)"),
    ],
}


def graph(title: str, unit: str, query: str) -> dict[str, object]:
    labels = re.findall(r"by \((.*?)\)", query)[0].split(", ")
    legend = " ".join("{{" + label + "}}" for label in labels if label != "le")
    return {
        "type": "timeseries",
        "title": title,
        "datasource": SOURCE,
        "fieldConfig": {"defaults": {"unit": unit}, "overrides": []},
        "targets": [{"refId": "A", "datasource": SOURCE, "expr": query, "legendFormat": legend}],
    }


def dashboard() -> str:
    panels: list[dict[str, object]] = []
    top = 0
    for row, graphs in ROWS.items():
        panels.append({"type": "row", "title": row, "gridPos": {"x": 0, "y": top, "w": 24, "h": 1}})
        for place, each in enumerate(graphs):
            panels.append(
                graph(*each) | {"gridPos": {"x": place % 3 * 8, "y": top + 1 + place // 3 * 8, "w": 8, "h": 8}}
            )
        top += 1 + (len(graphs) + 2) // 3 * 8
    board = {
        "uid": "roomy",
        "title": "Roomy",
        "schemaVersion": 39,
        "time": {"from": "now-6h", "to": "now"},
        "refresh": "1m",
        "graphTooltip": 1,
        "templating": {"list": [{"name": "source", "label": "Source", "type": "datasource", "query": "prometheus"}]},
        "panels": [panel | {"id": number} for number, panel in enumerate(panels, 1)],
    }
    return json.dumps(board, indent=1) + "\n"


def rules() -> str:
    groups = "".join((HERE / "alerts.yaml").read_text().partition("groups:\n")[1:])
    head = "apiVersion: monitoring.coreos.com/v1\nkind: PrometheusRule\nmetadata:\n  name: roomy\nspec:\n"
    return f"# Generated from deploy/monitoring/alerts.yaml.\n{head}{textwrap.indent(groups, '  ')}"


FILES = {COMPONENT / "dashboard.json": dashboard, COMPONENT / "rules.yaml": rules}

if __name__ == "__main__":
    for path, content in FILES.items():
        path.write_text(content())
