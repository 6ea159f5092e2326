# conda env create -f environment.yml, in this folder. On macOS or Windows, remove libseccomp.
name: regularization-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - filelock
  - ipywidgets
  - jupyterlab
  - libseccomp
  - matplotlib-base
  - nbgrader
  - nh3
  - pydantic
  - scikit-learn>=1.5,<1.10
  - tomlkit
  - typer
  - pip
  - pip:
      - --editable=.
