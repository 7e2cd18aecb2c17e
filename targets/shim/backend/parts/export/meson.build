json = dependency('nlohmann_json', required: false, include_type: 'system')
if not json.found()
  error(
    'Exported programs need nlohmann-json. Install it (Debian: nlohmann-json3-dev; Homebrew:',
    'nlohmann-json; conda-forge: nlohmann_json), or leave that part out with -Dexport=disabled.',
  )
endif
backend_dependencies += json
calls += files('operators.cpp', 'run.cpp')
optimize_glue += files(
  'optimize/activations.cpp',
  'optimize/affine.cpp',
  'optimize/bfloat16.cpp',
  'optimize/buffers.cpp',
  'optimize/choice.cpp',
  'optimize/editor.cpp',
  'optimize/example.cpp',
  'optimize/freeze.cpp',
  'optimize/fusion.cpp',
  'optimize/kernel.cpp',
  'optimize/layouts.cpp',
  'optimize/matching.cpp',
  'optimize/optimize.cpp',
  'optimize/projections.cpp',
  'optimize/simplify.cpp',
  'optimize/trial.cpp',
)
export_glue += files(
  'aliasing.cpp',
  'control_flow.cpp',
  'expression.cpp',
  'inputs.cpp',
  'link.cpp',
  'members.cpp',
  'model.cpp',
  'numbers.cpp',
  'parse_expression.cpp',
  'port_names.cpp',
  'read_graph.cpp',
  'read_package.cpp',
  'read_program.cpp',
  'recording/export_model.cpp',
  'recording/fitting.cpp',
  'recording/recorder.cpp',
  'recording/runs.cpp',
  'recording/sizes.cpp',
  'recording/steps.cpp',
  'recording/tapes.cpp',
  'recording/write_graph.cpp',
  'recording/write_nodes.cpp',
  'recording/write_program.cpp',
  'schema.cpp',
  'text.cpp',
  'wrappers.cpp',
  'write_package.cpp',
)
