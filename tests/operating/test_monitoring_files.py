"""The alert rules and the dashboard use the real metrics. promtool checks their syntax in CI."""

import json
import re
from pathlib import Path

import pytest
from prometheus_client.metrics import MetricWrapperBase

from skullbot import metrics

ROOT = Path(__file__).parents[2]
ALERTS = (ROOT / "deploy/monitoring/alerts.yml").read_text()
DASHBOARD = json.loads((ROOT / "deploy/monitoring/dashboard.json").read_text())
DASHBOARD_TARGETS = [*panel["targets"] for panel in DASHBOARD["panels"]]
DASHBOARD_QUERIES = [target["expr"] for target in DASHBOARD_TARGETS]
STANDARD_SERIES = {"up", "process_cpu_seconds_total", "process_resident_memory_bytes"}


def get_labels_by_series():
    """Return the label names of each series that the bot exports."""
    labels_by_series = {}
    for metric in vars(metrics).values():
        if isinstance(metric, MetricWrapperBase):
            (family,) = metric.describe()
            suffix = {"counter": "_total", "histogram": "_bucket", "gauge": ""}[family.type]
            bucket_labels = ["le"] if family.type == "histogram" else []
            labels_by_series[family.name + suffix] = {*metric._labelnames, *bucket_labels}
    return labels_by_series


@pytest.mark.parametrize("query", [*re.findall("expr: (.*)", ALERTS), *DASHBOARD_QUERIES])
def test_query_uses_exported_series_and_labels(query):
    labels_by_series = get_labels_by_series() | {name: set() for name in STANDARD_SERIES}
    (series,) = re.findall(r'(\w+)\{job="skullbot"\}', query)
    assert set(re.findall(r"by \((\w+)\)", query)) <= labels_by_series[series]


def test_every_metric_is_on_dashboard_and_in_manual():
    manual = (ROOT / "docs/operating.md").read_text()
    for series in get_labels_by_series():
        assert any(series in query for query in DASHBOARD_QUERIES), series
        assert f"`{series.removesuffix('_bucket')}`" in manual
