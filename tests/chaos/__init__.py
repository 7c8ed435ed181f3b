"""Chaos test: full games with turn timers, injected faults and process kills."""
