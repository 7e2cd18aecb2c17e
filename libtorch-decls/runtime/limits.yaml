# The limits of each dtype.
header: functions/dtype_limits.h

objects:
  FloatInfo:
    doc: has the limits of a floating-point dtype.
    methods:
      - func: bits(FloatInfo self) -> int
        doc: returns how many bits a number takes.
        property: true
      - func: eps(FloatInfo self) -> float
        doc: returns the step from 1 to the next number.
        property: true
      - func: max(FloatInfo self) -> float
        doc: returns the highest finite number.
        property: true
      - func: min(FloatInfo self) -> float
        doc: returns the lowest finite number.
        property: true
      - func: tiny(FloatInfo self) -> float
        doc: returns the least positive number that has full precision.
        property: true
      - func: resolution(FloatInfo self) -> float
        doc: returns the least power of ten that still counts beside 1.
        property: true
  IntInfo:
    doc: has the limits of an integer dtype.
    methods:
      - func: bits(IntInfo self) -> int
        doc: returns how many bits a number takes.
        property: true
      - func: max(IntInfo self) -> Scalar
        doc: returns the highest number.
        property: true
      - func: min(IntInfo self) -> Scalar
        doc: returns the lowest number.
        property: true

functions:
  - func: finfo(ScalarType? dtype=None) -> FloatInfo
    doc: returns the limits of a floating-point dtype, or of the parts of a complex one.
  - func: iinfo(ScalarType dtype) -> IntInfo
    doc: returns the limits of an integer dtype.
