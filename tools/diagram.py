"""Write the state machine's transitions as the Mermaid diagram in docs/rules.md."""

import re
from pathlib import Path

from fsm.machine import TRANSITIONS

RULES_PAGE_PATH = Path(__file__).parent.parent / "docs" / "rules.md"


def render_diagram() -> str:
    labels: dict[str, list[str]] = {}
    for transition in TRANSITIONS:
        label = " or ".join(move_type.__name__ for move_type in transition.triggers)
        if transition.guards:
            label += f" [{', '.join(guard.__name__ for guard in transition.guards)}]"
        for source in transition.sources:
            labels.setdefault(f"{source} --> {transition.dest}", []).append(label)
    edges = [f"    {edge}: {'<br>'.join(texts)}" for edge, texts in labels.items()]
    return "\n".join(["```mermaid", "stateDiagram-v2", "    [*] --> placing", *edges, "```"])


if __name__ == "__main__":
    RULES_PAGE_PATH.write_text(
        re.sub(r"(?s)```mermaid.*?```", render_diagram(), RULES_PAGE_PATH.read_text())
    )
