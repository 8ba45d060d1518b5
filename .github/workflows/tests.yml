name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: python:3.14
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - run: bash .ci/run
