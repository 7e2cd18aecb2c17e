# Sets system_sources and system_libraries, for the backend.
system_sources = files('libraries.cpp')
foreach name : ['files', 'memory', 'process', 'replace_file', 'sockets']
  system_sources += files((is_windows ? 'windows' : 'posix') / name + '.cpp')
endforeach

system_libraries = [dependency('threads')]
foreach name : is_windows ? ['advapi32', 'shell32', 'ws2_32'] : ['dl']
  system_libraries += cpp.find_library(name, required: is_windows)
endforeach
