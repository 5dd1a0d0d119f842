"""Runs a project's own tests in a copy of its repository, and reports what happened. It judges nothing."""
