# An object type that no target, template or runtime knows of.
header: functions/tally.h

objects:
  Tally:
    doc: counts.
    constructors:
      - {func: new_tally(int start) -> Tally, doc: returns a tally.}
    methods:
      - {func: "raise_by(Tally self, int step=1) -> int", doc: "adds to a tally, and returns it."}
