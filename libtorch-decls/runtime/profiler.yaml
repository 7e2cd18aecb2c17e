header: functions/profiler.h

objects:
  Timeline:
    doc: is what the profiler recorded.
    methods:
      - func: table(Timeline self, int rows=20) -> str
        doc: prints the operators that took the most time of their own.
      - func: totals(Timeline self) -> (str[] names, int[] calls, float[] own_seconds, float[] total_seconds)
        doc: returns the rows of the table. An operator's own time leaves out the operators that it called.
      - func: save_chrome_trace(Timeline self, str path) -> ()
        doc: writes every event as JSON, for Perfetto or chrome://tracing.
        tags: [heavy, fallible]

functions:
  - func: profile(Block body, bool record_shapes=False) -> Timeline
    doc: runs a block, and records the operators that it calls and the kernels that they launch on CUDA.
