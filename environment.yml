# From this folder:  conda env create -f environment.yml
# Then:              conda run -n shrinklab --no-capture-output shrinklab start
name: shrinklab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - pip>=25.1
  - pip:
      # pyproject.toml lists the libraries, so that every way of installing gets the same ones.
      - .
