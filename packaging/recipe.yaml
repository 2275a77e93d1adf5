# The conda package. From the project's root:
#   rattler-build build --recipe packaging/recipe.yaml --channel conda-forge --output-dir build-package
package:
  name: packscope
  version: 0.3.0

source:
  path: ..

build:
  script:
    - >-
      cmake -S . -B build -G Ninja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib
      -DPACKSCOPE_TESTS=OFF -DPACKSCOPE_CONDA_PREFIX= -DCUDAToolkit_ROOT="$PREFIX" -DPACKSCOPE_PYTHON_DIR="$SP_DIR"
      -DPACKSCOPE_HDF5_PLUGIN_DIR=lib/hdf5/plugin
    - cmake --build build --parallel "$CPU_COUNT"
    - cmake --install build --strip

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake
    - ninja
    - pkg-config
  # What `packaging/list-packages conda` prints, less the tools. A test holds the two together.
  host:
    - asio
    - blosc
    - brotli
    - bzip2
    - bzip3
    - c-blosc2
    - cfitsio
    - charls
    - cli11
    - fftw
    - fmt
    - giflib
    - hdf5
    - hdf5plugin
    - isa-l
    - jbig
    - lerc
    - libaec
    - libarchive
    - libcurl
    - libdeflate
    - libflac
    - libgl-devel
    - libhwy
    - libjpeg-turbo
    - libjxl
    - liblzf
    - liblzma-devel
    - libmd
    - libnetcdf
    - libparquet
    - libpng
    - libsndfile
    - libtiff
    - libwebp-base
    - libzopfli
    - lodepng
    - lz4-c
    - lzo
    - meshoptimizer
    - miniz
    - nlohmann_json
    - openjpeg
    - openjph
    - python
    - qt6-charts
    - qt6-main
    - snappy
    - xxhash
    - zfp
    - zlib
    - zlib-ng
    - zstd
  run:
    - font-inter
    - fonts-conda-forge
    - hdf5plugin
    - python

tests:
  - script:
      - packscope-cli bench cnn-training --preset Quick --time 0 --json run.json
      - packscope plot run.json -o figure.png
      - python -c "import packscope; packscope.bench('cnn-training', 'lz4', time=0)"
      - python -c "import h5py, packscope; h5py.File('a.h5', 'w').create_dataset('a', data=[1, 2], **packscope.hdf5())"
      - h5dump a.h5
      - packscope-tensor -c run.json | packscope-tensor -t

about:
  summary: Explore which compression codec is best for your data and link
  license: GPL-3.0-only AND MIT
  license_file:
    - LICENSE
    - LICENSES/MIT.txt
