title: Discriminant Filters
author: The discfilt developers
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", "**/_build"]

execute:
  execute_notebooks: "off" # papermill has run them

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: discfilt.tex

sphinx:
  recursive_update: true
  config:
    extensions: # in full, to leave out Thebe, whose script fails on every page
      - discfilt_lib.publish.search
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx.ext.mathjax
      - sphinx.ext.napoleon
      - sphinx-mathjax-offline
      - sphinx_book_theme
      - sphinx_comments # Jupyter Book sets its options
      - sphinx_copybutton
      - sphinx_external_toc
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_js_files: [book.js, live.js]
    html_theme_options:
      navbar_persistent: [] # else there are two search bars
    myst_heading_anchors: 3
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    default_role: code
    autodoc_typehints: none
    autodoc_preserve_defaults: true
    napoleon_custom_sections: [[Attributes, params_style]]
    strip_signature_backslash: true
    nitpick_ignore_regex: [["py:.*", ".*"]] # types from other libraries have no page here
    latex_toplevel_sectioning: chapter
    latex_use_xindy: false
    latex_domain_indices: false
    latex_elements:
      fncychap: ""
      papersize: a4paper
      extraclassoptions: openany,oneside
      sphinxsetup: verbatimforcewraps=true
      fvset: \fvset{fontsize=\footnotesize}
      figure_align: H
      preamble: |
        \makeatletter\AtBeginDocument{\spx@image@maxheight=0.85\textheight}\makeatother
        \setlength{\tymin}{50pt}
        \newcolumntype{T}{L}
      makeindex: ""
      printindex: ""
      tableofcontents: \renewcommand{\contentsname}{Contents}\sphinxtableofcontents\chapter*{Overview}\markboth{Overview}{Overview}
