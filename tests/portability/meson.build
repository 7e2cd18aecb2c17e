# cross-compiles the shim for macOS and Linux on arm64, and its header for Windows; runs nothing
foreach platform : ['aarch64-macos', 'aarch64-linux-gnu']
  checks += {'run': ['backend_compiles', platform], 'long': true}
  checks += {'run': ['front_compiles', platform]}
endforeach
checks += {'run': 'long_is_not_int64'}
checks += {'run': 'header_compiles_for_windows'}
checks += {'run': 'generator_compiles_for_macos'}
