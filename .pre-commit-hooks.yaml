- id: atenbind-check
  name: atenbind check
  description: Fails if the generated bindings are not what atenbind.yaml gives.
  entry: scripts/run check
  language: script
  pass_filenames: false
  always_run: true
