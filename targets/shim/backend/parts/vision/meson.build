parts_glue += files('colour.cpp', 'folders.cpp', 'geometry.cpp', 'images.cpp', 'transforms.cpp')

# The codecs are a module that is loaded on first use, so a machine without them runs all the rest.
codecs = [dependency('libjpeg', required: false), dependency('libpng', required: false)]
has_codecs = codecs[0].found() and codecs[1].found()
if has_codecs
  shared_library(
    'atenbind_images',
    'codecs/jpeg.c',
    'codecs/png.c',
    dependencies: codecs,
    gnu_symbol_visibility: 'hidden',
    include_directories: include,
    name_prefix: 'lib',
    install: true,
    install_dir: library_folder,
  )
elif get_option('vision').enabled()
  error('Reading images needs libjpeg-turbo and libpng (Debian: libjpeg-dev libpng-dev).')
endif
summary({'jpeg and png': has_codecs})
