# From the checkout: micromamba create -f environment.yml && micromamba run -n discfilt discfilt book
name: discfilt
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      - --constraint requirements.lock
      - --editable .[test]
