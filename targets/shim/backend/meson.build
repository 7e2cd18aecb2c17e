# Sets backend_batches, backend_arguments and backend_dependencies. Only an option leaves a part out:
# its own, or that of a part which it needs. README.md says which batch a file belongs in.
calls = files(
  'core/boxed.cpp',
  'core/call.cpp',
  'core/callbacks.cpp',
  'core/claims.cpp',
  'core/collections.cpp',
  'core/context.cpp',
  'core/convert.cpp',
  'core/declared.cpp',
  'core/default_device.cpp',
  'core/denormals.cpp',
  'core/device_threads.cpp',
  'core/entry.cpp',
  'core/errors.cpp',
  'core/exit.cpp',
  'core/fork.cpp',
  'core/graphs.cpp',
  'core/handles.cpp',
  'core/heavy.cpp',
  'core/ivalues.cpp',
  'core/loans.cpp',
  'core/modes.cpp',
  'core/quick.cpp',
  'core/routes.cpp',
  'core/scopes.cpp',
  'core/thread_count.cpp',
  'core/threads.cpp',
  'core/warnings.cpp',
  'core/wrapped.cpp',
  'functions/arithmetic.cpp',
  'functions/host_data.cpp',
  'functions/indexing.cpp',
  'functions/literals.cpp',
  'functions/source.cpp',
  'functions/stored_tensors.cpp',
  'functions/tensors.cpp',
  'memory/accelerators.cpp',
  'memory/allocator.cpp',
  'memory/foreign.cpp',
  'memory/pages.cpp',
  'memory/pressure.cpp',
  'memory/shared_storage.cpp',
)
runtime_glue = files(
  'core/casts.cpp',
  'core/draws.cpp',
  'core/matching.cpp',
  'core/queries.cpp',
  'core/stand_ins.cpp',
  'functions/autograd.cpp',
  'functions/by_name.cpp',
  'functions/custom_gradients.cpp',
  'functions/devices.cpp',
  'functions/dtype_limits.cpp',
  'functions/exported_models.cpp',
  'functions/fields.cpp',
  'functions/file_kinds.cpp',
  'functions/files.cpp',
  'functions/generators.cpp',
  'functions/hooks.cpp',
  'functions/model_tensors.cpp',
  'functions/printing.cpp',
  'functions/profiler.cpp',
  'functions/sampling.cpp',
  'functions/script_objects.cpp',
  'functions/sharing.cpp',
  'functions/streams.cpp',
  'functions/switches.cpp',
  'functions/testing.cpp',
  'functions/values.cpp',
) + generated_runtime
parts_glue = []
export_glue = []
optimize_glue = []
dist_glue = []

# Without this, some of libtorch's headers include every operator's.
backend_arguments = ['-DAT_PER_OPERATOR_HEADERS']
backend_dependencies = []

built_parts = {}
foreach part : generated_parts
  wanted = get_option(part['name'])
  foreach needed : part['needs']
    wanted = wanted.require(built_parts[needed], error_message: 'it needs the part ' + needed)
  endforeach
  built_parts += {part['name']: wanted.allowed()}
  if wanted.allowed()
    subdir('parts' / part['name'])
  else
    backend_arguments += '-DATB_WITHOUT_' + part['name'].to_upper()
  endif
endforeach

# Of the copies of an inline function, the linker keeps the first. So the optimised batch leads.
backend_batches = [
  {'name': 'calls', 'sources': calls, 'is_glue': false},
  {'name': 'runtime_glue', 'sources': runtime_glue, 'is_glue': true},
  {'name': 'parts_glue', 'sources': parts_glue, 'is_glue': true},
  {'name': 'export_glue', 'sources': export_glue, 'is_glue': true},
  {'name': 'optimize_glue', 'sources': optimize_glue, 'is_glue': true},
  {'name': 'dist_glue', 'sources': dist_glue, 'is_glue': true},
]

summary(built_parts)
