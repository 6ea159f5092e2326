# The hooks use the tools in .venv, at the versions that `make lint` uses. That command installs them.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --force-exclude
        language: system
        types_or: [python, jupyter]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types_or: [python, jupyter]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: system
        types: [python]
        pass_filenames: false
      - id: no-extensions
        name: course.toml names no student
        entry: .venv/bin/pytest -q tests/test_gitignore.py::test_the_settings_that_git_holds_have_no_extension
        language: system
        files: ^course\.toml$
        pass_filenames: false
