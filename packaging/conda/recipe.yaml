# For rattler-build: rattler-build build --recipe packaging/conda. See docs/wheels.md.
package:
  name: softcu
  version: "0.1.0"

source:
  path: ../..

build:
  number: 0
  skip: not linux
  script: python -m pip install . --no-deps --no-build-isolation -vv

requirements:
  build:
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake >=3.21
    - ninja
  host:
    - python
    - pip
    - nanobind >=2.9
    - scikit-build-core >=0.11
  # Conda has NVIDIA's shared runtime as cuda-cudart, so this package holds no static one.
  run:
    - python

tests:
  - python:
      imports: [softcu, softcu.bindings.driver]
  - script:
      - softcu --version

about:
  summary: Build once; run with any CUDA, or none
