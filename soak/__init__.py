"""Simulated players on a site that keeps being killed. docs/reliability.md has the method and figures."""
