"""Runs cells in child processes. Nothing here imports MXNet."""
