format: jb-book
root: index
parts:
  - caption: The lecture
    numbered: 1
    chapters:
      - file: notebooks/01_linear_filtering
      - file: notebooks/02_histogram_invariants
      - file: notebooks/03_edge_detection
      - file: notebooks/04_region_labelling
  - caption: The paper
    numbered: 1
    chapters:
      - file: notebooks/05_formulation
      - file: notebooks/06_data_and_protocol
      - file: notebooks/07_eigenfilters
      - file: notebooks/08_gabor
      - file: notebooks/09_differential_invariants
      - file: notebooks/10_detection
  - caption: Going further
    numbered: 1
    chapters:
      - file: notebooks/11_beyond_the_paper
      - file: notebooks/12_public_benchmarks
  - caption: Findings
    numbered: 1
    chapters:
      - file: notebooks/13_across_objects
      - file: book/verdicts
      - file: book/differences
  - caption: Using
    chapters:
      - file: book/using/rerunning
      - file: book/using/ideas
      - file: book/using/photos
      - file: book/using/masks
      - file: book/using/teaching
      - file: book/using/project
      - file: book/using/speed
      - file: book/using/api
  - caption: Reference
    chapters:
      - file: book/notation
      - file: book/references
